#include "sim/core/register.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "hdc/error.hpp"

namespace hdxbar::hw {
namespace {

Protection protection_of(const HardeningOptions& hardening, const std::string& name) {
  Protection chosen = Protection::none;
  for (const auto& [list, protection] : {std::pair{hardening.triplicate, Protection::triplicate},
                                         {hardening.parity, Protection::parity},
                                         {hardening.secded, Protection::secded}}) {
    if (!lists_target(list, name)) continue;
    if (chosen != Protection::none) {
      throw InputError(fmt::format(
          "{} is in more than one of hardening.triplicate, hardening.parity and hardening.secded",
          name));
    }
    chosen = protection;
  }
  return chosen;
}

Item bit_of(Medium medium) {
  if (medium == Medium::rom) return Item::gate;
  return medium == Medium::sram ? Item::sram_bit : Item::register_bit;
}

/// Assumed: a state machine, a loop counter and a check bit.
constexpr std::size_t control_bits = 16;

}  // namespace

Medium medium_for(TableStore store, const Unit& owner, const std::string& name) {
  if (store == TableStore::automatic) {
    const HardwareOptions& options = owner.options();
    const HardeningOptions& guards = options.hardening;
    const std::vector<std::string> named = target_entries(fmt::format(
        "{},{},{},{}", options.faults.targets, guards.triplicate, guards.parity, guards.secded));
    const bool is_named =
        std::ranges::count(named, fmt::format("{}.{}", owner.basename(), name)) > 0;
    return is_named ? Medium::flip_flops : Medium::rom;
  }
  if (store == TableStore::rom) return Medium::rom;
  return store == TableStore::sram ? Medium::sram : Medium::flip_flops;
}

Storage::Storage(Unit& owner, const std::string& name, Shape shape, StateKind kind, Medium medium)
    : owner_(owner),
      name_(name),
      shape_(shape),
      medium_(medium),
      id_(static_cast<StateId>(owner.circuit().record.state.size())),
      accesses_(slots()) {
  ChipRecord& record = owner.circuit().record;
  State& declared =
      record.state.emplace_back(State{.name = fmt::format("{}.{}", owner.basename(), name),
                                      .words = medium == Medium::rom ? 0 : shape.words,
                                      .width = shape.width,
                                      .kind = kind,
                                      .in_sram = medium == Medium::sram,
                                      .interleave = owner.options().hardening.interleave});
  if (!declared.is_cmos() || shape.words == 0) return;
  owner.circuit().storage.push_back(this);
  const std::size_t data_bits = shape.words * shape.width;
  if (medium != Medium::sequencer) owner.add_parts(bit_of(medium), data_bits);
  if (medium == Medium::rom) return;

  declared.protection = protection_of(owner.options().hardening, declared.name);
  owner.hardened_ = owner.hardened_ || declared.protection != Protection::none;
  Counts& guards = record.parts[account::hardening];
  guards[bit_of(medium)] += declared.bits() - data_bits;
  // A memory has one guard at its port, and flip-flops have one on each word.
  guards[Item::gate] += 2 * (medium == Medium::sram ? 1 : shape.words) *
                        guard_gates(declared.protection, shape.width);
  if (!declared.is_table()) return;
  record.events[account::scrubbing][bit_of(medium)] += declared.bits();
  record.events[account::scrubbing][Item::wire_bit] += data_bits;
  record.scrub_cycles += bus_cycles(owner.options(), data_bits);
}

void Storage::settle() {
  std::uint64_t accesses = 0;
  for (std::uint64_t& own : accesses_) accesses += std::exchange(own, 0);
  if (accesses == 0) return;
  // A word of a table of flip-flops is selected by a gate for each bit, and is only checked. Any
  // other is both encoded and checked.
  const bool looked_up = state().is_table();
  const Item bit = looked_up && medium_ == Medium::flip_flops ? Item::gate : bit_of(medium_);
  if (medium_ != Medium::part_of_logic) owner_.count(bit, accesses * width());
  Counts& guarding = owner_.circuit().record.events[account::hardening];
  guarding[bit] += accesses * (state().stored_width() - width());
  guarding[Item::gate] += (looked_up ? 1 : 2) * accesses * guard_gates(state().protection, width());
}

std::vector<std::uint32_t> Storage::find_struck(const Transaction& transaction) const {
  std::vector<std::uint32_t> own = transaction.upsets.words(id_);
  if (logic_ == nullptr) return own;
  const std::vector<std::uint32_t> lanes = transaction.upsets.words(logic_->id());
  if (lanes.empty()) return own;
  std::vector<std::uint32_t> all;
  for (std::uint32_t word = 0; word < words(); ++word) {
    if (std::ranges::binary_search(lanes, logic_->lane_of(word)) ||
        std::ranges::binary_search(own, word)) {
      all.push_back(word);
    }
  }
  return all;
}

std::uint64_t Storage::load_code(Transaction& transaction, std::size_t word, std::uint64_t code,
                                 Live live) const {
  if (logic_ != nullptr) {
    code = transaction.upsets.read(logic_->id(), logic_->lane_of(word), code,
                                   {live.written - logic_->cycles_, live.written});
  }
  if (const std::optional<HeldWord> held = holder_ ? holder_(transaction, word) : std::nullopt) {
    code = held->code;
    live.written = held->until;
  }
  return transaction.upsets.read(id_, word, code, live);
}

void Storage::add_vector_signal(std::size_t bits) {
  std::optional<Tracer>& tracer = owner_.circuit().tracer;
  if (tracer && words() > 0) signal_ = tracer->add_vector(owner_.name() + ('.' + name_), bits);
}

void Storage::show(const Transaction& transaction, Cycle cycle, std::span<const Word> bits,
                   std::size_t count) const {
  owner_.circuit().tracer->book(signal_, transaction.origin + cycle, bits, count);
}

std::uint64_t Storage::code_of(double value) const {
  const auto [step, zero] = shape_.coding;
  if (step == 0) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return static_cast<std::uint64_t>(std::llround(value / step + zero));
}

double Storage::load_struck(Transaction& transaction, std::size_t word, double value,
                            Live live) const {
  const std::uint64_t code = code_of(value);
  const std::uint64_t seen = load_code(transaction, word, code, live);
  if (shape_.coding.step == 0) return std::bit_cast<float>(static_cast<std::uint32_t>(seen));
  return value + static_cast<double>(static_cast<std::int64_t>(seen - code)) * shape_.coding.step;
}

Logic::Logic(Unit& owner, Storage& results, std::size_t lanes, Cycle cycles, LaneOf lane_of)
    : Storage(owner, "logic", {lanes, results.width()}, StateKind::logic),
      cycles_(cycles),
      lane_of_(std::move(lane_of)) {
  results.logic_ = this;
}

Logic::Logic(Unit& owner, std::size_t width, Coding coding)
    : Storage(owner, "logic", {1, width, coding}, StateKind::logic) {}

void count_gates(ChipRecord& record) {
  for (State& state : record.state) {
    if (state.kind != StateKind::logic) continue;
    const std::string block = state.name.substr(0, state.name.find('.'));
    // A full adder has five two-input gates, and a multiplier one more for each product of bits.
    state.gates = record.parts(block, Item::gate) + 3 * record.parts(block, Item::comparator_bit) +
                  5 * record.parts(block, Item::adder_bit) +
                  6 * record.parts(block, Item::multiplier_bit);
    if (state.gates == 0) state.words = 0;
  }
}

ControlRegister::ControlRegister(Unit& owner)
    : Storage(owner, "control", {1, control_bits},
              owner.options().hardening.watchdog_s > 0 ? StateKind::control
                                                       : StateKind::unwatched_control,
              Medium::sequencer) {
  owner.circuit().controls.push_back(this);
}

bool ControlRegister::has_halted(Transaction& transaction) const {
  const Live live{.read = transaction.cycle};
  if (load_code(transaction, 0, 0, live) != 0) return true;
  // Each bit takes both values in the course of a query, so one that is stuck at 0 halts it too.
  constexpr std::uint64_t ones = (std::uint64_t{1} << control_bits) - 1;
  return transaction.upsets.read(id(), 0, ones, {live.read, live.read}) != ones;
}

VectorRegister::VectorRegister(Unit& owner, const std::string& name, std::size_t bits,
                               std::size_t copies)
    : Storage(owner, name, vector_shape(bits, copies), StateKind::per_query),
      bits_(bits),
      copies_(copies),
      vectors_(slots() * copies, bits),
      when_(vectors_.rows()) {
  add_vector_signal(bits);
}

void VectorRegister::prepare_part(const Transaction& transaction, Range part,
                                  std::span<const Word> bits, std::size_t copy) {
  const std::span<Word> own = prepare(transaction, copy);
  if (part.begin == 0) std::ranges::fill(own, 0);
  const auto bytes = std::as_bytes(bits).subspan(part.begin / 8, divide_up(part.size(), 8));
  std::ranges::copy(bytes, std::as_writable_bytes(own).subspan(part.begin / 8).begin());
}

void VectorRegister::write_part(const Transaction& transaction, Range part, Schedule when,
                                std::size_t copy) {
  if (part.end < bits_) {
    when = [part, all = std::move(when)](std::size_t bit) {
      return all(std::min(bit, part.end - 1));
    };
  }
  count(transaction, vector_shape(part.size()).words);
  if (is_traced()) show(transaction, when(bits_ - 1), written(transaction, copy), bits_);
  when_[place_of(transaction, copy)] = std::move(when);
}

Range VectorRegister::read_word(Transaction& transaction, std::size_t word, Cycle cycle,
                                std::span<Word> bits) const {
  const std::size_t words_each = words() / copies_;
  const std::size_t copy = word / words_each;
  const Range own = block_of(word % words_each, vector_word_bits, bits_);
  const std::size_t shift = own.begin % word_bits;
  const Word mask = (Word{1} << own.size()) - 1;
  const Word value = (written(transaction, copy)[own.begin / word_bits] >> shift) & mask;
  const Live live{when_[place_of(transaction, copy)](own.end - 1), cycle};
  const Word seen = load_code(transaction, word, value, live) & mask;
  Word& place = bits[own.begin / word_bits];
  place = (place & ~(mask << shift)) | (seen << shift);
  return own;
}

void VectorRegister::read(Transaction& transaction, Cycle cycle, std::span<Word> bits,
                          std::size_t copy) const {
  for (const std::size_t word : struck_words(transaction)) {
    if (word / (words() / copies_) == copy) read_word(transaction, word, cycle, bits);
  }
}

std::span<const Word> VectorRegister::read_all(Transaction& transaction, Cycle cycle,
                                               std::vector<Word>& buffer) const {
  const std::span<const Word> clean = all_written(transaction);
  if (transaction.upsets.empty()) return clean;
  buffer.assign(clean.begin(), clean.end());
  for (std::size_t copy = 0; copy < copies_; ++copy) {
    read(transaction, cycle, std::span(buffer).subspan(copy * padded_words(bits_)), copy);
  }
  return buffer;
}

std::pair<std::uint64_t, std::uint64_t> StreamRegister::pass_any(Transaction& transaction,
                                                                 std::size_t word,
                                                                 std::uint64_t ones, Cycle written,
                                                                 Cycle read) const {
  const std::uint64_t from_zeros = transaction.upsets.peek(id(), word, 0, {written, read});
  return {from_zeros, transaction.upsets.read(id(), word, ones, {written, read})};
}

}  // namespace hdxbar::hw
