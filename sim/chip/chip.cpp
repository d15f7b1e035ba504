#include "sim/chip/chip.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "hdc/error.hpp"
#include "hdc/nearest.hpp"
#include "sim/chip/design.hpp"
#include "sim/chip/factory.hpp"

namespace hdxbar::hw {
namespace {

[[noreturn]] void refuse_name(std::string_view key, const std::string& entry,
                              const std::vector<std::string>& names) {
  throw InputError(fmt::format("{} names '{}'; did you mean '{}'? This chip has {}", key, entry,
                               nearest(entry, names), fmt::join(names, ", ")));
}

void check_list(std::string_view key, std::string_view list, const StateTable& state,
                bool cmos_only) {
  std::vector<std::string> names;
  for (const State& target : state) {
    if (target.words > 0 && (target.is_cmos() || !cmos_only)) names.push_back(target.name);
  }
  for (const std::string& entry : target_entries(list)) {
    const auto named = [&](const std::string& name) { return names_target(entry, name); };
    if (std::ranges::none_of(names, named)) refuse_name(key, entry, names);
  }
}

void check_names(const ChipPlan& plan, const ChipRecord& record) {
  const HardwareOptions& options = plan.options;
  check_list("faults.targets", options.faults.targets, record.state, false);
  check_list("hardening.triplicate", options.hardening.triplicate, record.state, true);
  check_list("hardening.parity", options.hardening.parity, record.state, true);
  check_list("hardening.secded", options.hardening.secded, record.state, true);
  if (!plan.blocks) return;
  std::vector<std::string> blocks(record.blocks.size());
  std::ranges::transform(record.blocks, blocks.begin(), &BlockUse::name);
  for (const auto& [name, maker] : plan.blocks->makers()) {
    if (std::ranges::count(blocks, name) == 0) refuse_name("the block factory", name, blocks);
  }
}

/// Each bank of a memory has been given the gates of them all. They share those by their lanes.
void share_gates(StateTable& state) {
  const auto block_of_state = [](const State& own) {
    return own.name.substr(0, own.name.find('.'));
  };
  std::map<std::string, std::size_t> lanes;
  for (const State& own : state)
    lanes[block_of_state(own)] += own.kind == StateKind::logic ? own.words : 0;
  for (State& own : state) {
    if (own.kind != StateKind::logic || own.words == 0) continue;
    own.gates = divide_up(own.gates * own.words, lanes[block_of_state(own)]);
  }
}

}  // namespace

Chip::Chip(const sc_core::sc_module_name& name, const ChipPlan& plan, const RandomStream& random,
           CircuitOptions options)
    : sc_module(name), plan_(plan), circuit_(plan.options, random, options) {
  if (!plan.options.pipelined) whole_chip_ = pipeline_.add_stage("");
  plan.design->build(*this);
  count_gates(circuit_.record);
  share_gates(circuit_.record.state);
  check_names(plan, circuit_.record);
  circuit_.set_prices();
}

Stages Chip::add_stage(const std::string& ready_signal) {
  circuit_.building_stage = whole_chip_ == 0 ? stages_++ : 0;
  return pipeline_.add_stage(name() + ('.' + ready_signal));
}

std::unique_ptr<Unit> Chip::make_replacement(const char* name) {
  if (!plan_.blocks || !plan_.blocks->makers().contains(name)) return nullptr;
  return plan_.blocks->makers().at(name)(name, circuit_, plan_);
}

void Chip::refuse_ports(const char* name) {
  throw InputError(
      fmt::format("the module that replaces {} does not have that block's ports", name));
}

void Chip::connect_requests(Input<Request>& to, Stages enters) {
  Channel<Request>& channel = add_channel<Request>({.enters = enters | whole_chip_});
  requests = &channel;
  to(channel);
}

void Chip::connect_replies(Output<Reply>& from, Stages leaves) {
  Channel<Reply>& channel = add_channel<Reply>({.leaves = leaves | whole_chip_});
  from(channel);
  replies = &channel;
}

void Chip::connect_writes(MatrixUnit& unit) {
  Channel<Writing>& there = add_channel<Writing>({.enters = pipeline_.all()});
  Channel<Acknowledgement>& back = add_channel<Acknowledgement>({.leaves = pipeline_.all()});
  writes = &there;
  unit.writes(there);
  unit.acknowledgements(back);
  acknowledgements = &back;
}

}  // namespace hdxbar::hw
