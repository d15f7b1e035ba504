#include "sim/chip/accelerator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "hdc/error.hpp"
#include "hdc/origins.hpp"

namespace hdxbar {
namespace {

constexpr std::uint32_t identity_code = 0x48445842;  // "HDXB"
constexpr std::size_t most_replies = 16;
constexpr std::size_t most_text_bytes = 65536;
constexpr std::uint32_t parity_ending = 1;

/// The level at which the block simulates a plan, if it can.
Timing level_for(const ChipPlan& plan) {
  const bool given = kind_of(plan.model->encoder) == EncoderKind::given;
  if ((plan.options.encoder == Placement::software && !given) ||
      plan.options.search == Placement::software) {
    throw InputError("the TLM block needs chip.encoder and chip.search to be crossbar");
  }
  if (std::abs(sc_core::sc_time(plan.clock_s(), sc_core::SC_SEC).to_seconds() / plan.clock_s() -
               1) > 1e-9) {
    throw InputError("the time resolution of the simulation is too coarse for chip.clock");
  }
  return Timing::cycle;
}

std::size_t window_bytes(const Model& model) {
  if (model.schema.kind == SampleKind::text) return most_text_bytes;
  return model.encoder.shape().width * steps_of(model) * sizeof(float);
}

/// The platform's host scrubs when it chooses to.
ExposureOptions hosted_exposure(const HardwareOptions& hardware, QueryTiming pace) {
  ExposureOptions options = exposure_options(hardware, pace);
  options.upkeep.scrub = 0;
  return options;
}

}  // namespace

Accelerator::Accelerator(const sc_core::sc_module_name& name, const ChipPlan& plan,
                         const RandomStream& random, QueryTiming pace)
    : sc_module(name),
      chip_("chip", plan, random, {.timing = level_for(plan)}),
      exposure_(record().state, plan.options.faults, hosted_exposure(plan.options, pace),
                random.fork("upsets")),
      text_(plan.model->schema.kind == SampleKind::text),
      window_(window_bytes(*plan.model)),
      length_(text_ ? 0 : window_.size()) {
  if (plan.options.faults.upsets_per_query > 0 && pace.query_cycles == 0) {
    throw InputError("faults.upsets_per_query needs the TLM block to be given measure_pace()");
  }
  socket.register_b_transport(this, &Accelerator::b_transport);
  socket.register_transport_dbg(this, &Accelerator::transport_dbg);
  SC_METHOD(collect);
  sensitive << chip_.replies->default_event();
  dont_initialize();
  SC_METHOD(launch);
  sensitive << due_;
  dont_initialize();
  SC_METHOD(drive_interrupt);
  sensitive << changed_ << chip_.pipeline().freed();
}

void Accelerator::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (payload.get_byte_enable_ptr() != nullptr) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else if (payload.get_streaming_width() < payload.get_data_length()) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else {
    // The window takes no time: the chip's own loading phase stands for that transfer.
    if (payload.get_address() < input) delay += chip_.circuit().clock;
    payload.set_response_status(access(payload, delay));
  }
}

unsigned Accelerator::transport_dbg(tlm::tlm_generic_payload& payload) {
  return access(payload, std::nullopt) == tlm::TLM_OK_RESPONSE ? payload.get_data_length() : 0;
}

tlm::tlm_response_status Accelerator::access(tlm::tlm_generic_payload& payload,
                                             const std::optional<sc_core::sc_time>& delay) {
  const std::uint64_t address = payload.get_address();
  const std::size_t length = payload.get_data_length();
  unsigned char* data = payload.get_data_ptr();
  if (address >= input) {
    const std::uint64_t offset = address - input;
    if (offset > window_.size() || length > window_.size() - offset)
      return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    if (payload.is_write()) std::copy_n(data, length, window_.data() + offset);
    if (payload.is_read()) std::copy_n(window_.data() + offset, length, data);
    return tlm::TLM_OK_RESPONSE;
  }
  std::uint32_t value = 0;
  if (address > energy_high || address % sizeof value != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (length != sizeof value) return tlm::TLM_BURST_ERROR_RESPONSE;
  tlm::tlm_response_status response = tlm::TLM_OK_RESPONSE;
  if (payload.is_write()) {
    std::memcpy(&value, data, sizeof value);
    response = write(address, value, delay);
  } else if (payload.is_read()) {
    response = read(address, value, delay.has_value());
    if (response == tlm::TLM_OK_RESPONSE) std::memcpy(data, &value, sizeof value);
  }
  return response;
}

std::uint32_t Accelerator::status_bits() {
  const std::uint64_t inside = staged_ - finished_;
  const bool accepts = staged_ == launched_ && chip_.requests->is_clear() &&
                       inside < slots_.size() && inside + replies_.size() < most_replies;
  return (accepts ? ready : 0) | (replies_.empty() ? 0 : answered) | (inside > 0 ? busy : 0);
}

tlm::tlm_response_status Accelerator::read(std::uint64_t address, std::uint32_t& value,
                                           bool takes) {
  const Model& model = *chip_.plan().model;
  const auto femtojoules = [&] {
    return static_cast<std::uint64_t>(std::llround(chip_.circuit().energy_j() * 1e15));
  };
  if (address >= answer && address <= latency && replies_.empty())
    return tlm::TLM_GENERIC_ERROR_RESPONSE;
  switch (address) {
    case identity:
      value = identity_code;
      break;
    case status:
      value = status_bits();
      break;
    case interrupt_enable:
      value = interrupt_mask_;
      break;
    case answer:
      value = replies_.front().label;
      break;
    case ending:
      value = replies_.front().ending;
      break;
    case latency:
      value = replies_.front().cycles;
      break;
    case input_length:
      value = length_;
      break;
    case input_capacity:
      value = window_.size();
      break;
    case input_kind:
      value = static_cast<std::uint32_t>(model.schema.kind);
      break;
    case classes:
      value = model.schema.classes.size();
      break;
    case dimensions:
      value = chip_.plan().dimensions();
      break;
    case energy_low:
      value = static_cast<std::uint32_t>(femtojoules());
      break;
    case energy_high:
      value = femtojoules() >> 32U;
      break;
    default:
      return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  if (address == answer && takes) {
    replies_.pop_front();
    changed_.notify(sc_core::SC_ZERO_TIME);
  }
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status Accelerator::write(std::uint64_t address, std::uint32_t value,
                                            const std::optional<sc_core::sc_time>& delay) {
  if (address == input_length) {
    if (text_ ? value > window_.size() : value != window_.size())
      return tlm::TLM_GENERIC_ERROR_RESPONSE;
    length_ = value;
    return tlm::TLM_OK_RESPONSE;
  }
  // The others would notify an event, which debug transport must not.
  if (!delay || (address != control && address != interrupt_enable))
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (address == interrupt_enable) {
    interrupt_mask_ = value & (ready | answered | busy);
  } else if ((value & start) != 0) {
    if ((status_bits() & ready) == 0 || !stage_query((value & scrub) != 0))
      return tlm::TLM_GENERIC_ERROR_RESPONSE;
    due_.notify(*delay);
  }
  changed_.notify(sc_core::SC_ZERO_TIME);
  return tlm::TLM_OK_RESPONSE;
}

bool Accelerator::stage_query(bool scrubs) {
  Slot& slot = slots_[staged_ % slots_.size()];
  if (text_) {
    slot.sample.texts = {std::string(window_.begin(), window_.begin() + length_)};
  } else {
    Matrix<float>& features = slot.sample.features = {1, length_ / sizeof(float)};
    std::memcpy(features.values().data(), window_.data(), length_);
    if (!std::ranges::all_of(features.values(), [](float x) { return std::isfinite(x); }))
      return false;
    if (still_has_origins(chip_.plan().model->schema, features)) return false;
  }
  if (chip_.plan().options.encoder == Placement::software) {
    slot.encoded = encode(chip_.plan().model->encoder, slot.sample);
  }
  if (scrubs) exposure_.scrub();
  slot.transaction.slot = staged_ % slots_.size();
  slot.transaction.start(staged_, exposure_.next_query(staged_));
  slot.scrub_cycles = scrubs ? chip_.circuit().record.scrub_cycles : 0;
  ++staged_;
  return true;
}

void Accelerator::launch() {
  Slot& slot = slots_[launched_++ % slots_.size()];
  slot.started = sc_core::sc_time_stamp();
  hw::Messages<hw::Request> request{
      {&slot.transaction,
       {.samples = &slot.sample, .encoded = &slot.encoded, .scrub_cycles = slot.scrub_cycles}}};
  chip_.requests->put(request);
}

void Accelerator::collect() {
  hw::Messages<hw::Reply> taken;
  if (!chip_.replies->take(taken)) return;
  const auto& [transaction, reply] = taken.front();
  const sc_core::sc_time took =
      sc_core::sc_time_stamp() - slots_[finished_++ % slots_.size()].started;
  const std::uint32_t how = transaction->upsets.wants_retry
                                ? parity_ending
                                : static_cast<std::uint32_t>(transaction->outcome());
  replies_.push_back(
      {static_cast<std::uint32_t>(how == 0 ? reply.label.value_or(no_answer) : no_answer), how,
       static_cast<std::uint32_t>(took.value() / chip_.circuit().clock.value())});
  changed_.notify(sc_core::SC_ZERO_TIME);
}

void Accelerator::drive_interrupt() { interrupt.write((status_bits() & interrupt_mask_) != 0); }

}  // namespace hdxbar
