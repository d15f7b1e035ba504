#include "sim/chip/chip.hpp"

#include "sim/chip/bundling_encoder.hpp"
#include "sim/chip/cascade_controller.hpp"
#include "sim/chip/phase_encoder.hpp"
#include "sim/chip/targets.hpp"

namespace hdxbar {

Chip::Chip(const sc_core::sc_module_name& name, const ChipPlan& plan, const RandomStream& random,
           Timing timing, TraceOptions trace)
    : sc_module(name), fabric_{plan, random, timing, trace} {
  build_search(build_encoding());
  check_targets(plan.options, fabric_.record.state);
  fabric_.prices.emplace(plan.options, fabric_.record.parts);
}

template <class Module, class... Arguments>
Module& Chip::add(const char* name, Arguments&... arguments) {
  auto module = std::make_unique<Module>(name, fabric_, arguments...);
  Module& added = *module;
  units_.push_back(std::move(module));
  return added;
}

Register Chip::build_encoding() {
  if (fabric_.plan.options.encoder == Placement::software) {
    auto& input = add<VectorBuffer>("input_buffer");
    first_ = last_ = &input;
    return input.output();
  }
  if (fabric_.plan.model->encoder.as<CosineEncoder>() != nullptr) {
    auto& input = add<FeatureBuffer>("input_buffer");
    auto& memory = add<AnalogItemMemory>("item_memory", input);
    auto& encoder = add<PhaseEncoder>("encoder", input, memory);
    input.next(memory);
    memory.next(encoder);
    first_ = &input;
    last_ = &encoder;
    return encoder.output();
  }
  auto& input = add<SymbolBuffer>("input_buffer");
  auto& memory = add<SensedItemMemory>("item_memory");
  auto& encoder = add<BundlingEncoder>("encoder", input, memory);
  input.next(encoder);
  first_ = &input;
  last_ = &encoder;
  return encoder.output();
}

void Chip::build_search(Register encoded) {
  auto& buffer = add<QueryBuffer>("query_buffer", encoded);
  last_->next(buffer);
  if (fabric_.plan.options.search == Placement::software) {
    auto& output = add<VectorOutput>("controller", buffer);
    buffer.next(output);
    output.next(*this);
    return;
  }
  auto& memory = add<AssociativeMemory>("associative_memory", buffer);
  auto& winner = add<WinnerTakeAll>("winner_take_all", memory);
  auto& controller = add<CascadeController>("controller", winner);
  buffer.next(controller);
  controller.next(memory);
  memory.next(winner);
  winner.next(controller);
  controller.answers(*this);
}

void Chip::submit(QueryBatch& batch) {
  batch.active.clear();
  for (Query& query : batch.queries) batch.active.push_back(&query);
  fabric_.encoding.occupy();
  first_->take(batch);
}

void Chip::take(QueryBatch& batch) {
  for (Query& query : batch.queries) {
    if (query.upsets.uncorrectable) query.fail(Ending::error);
  }
  fabric_.searching.release();
  answers->take(batch);
}

}  // namespace hdxbar
