#include "sim/chip/classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hdc/error.hpp"
#include "sim/blocks/banked_matrix.hpp"
#include "sim/blocks/bundling_encoder.hpp"
#include "sim/blocks/cascade_controller.hpp"
#include "sim/blocks/input_buffer.hpp"
#include "sim/blocks/learning_controller.hpp"
#include "sim/blocks/pass_sequencer.hpp"
#include "sim/blocks/phase_encoder.hpp"
#include "sim/blocks/progressive_controller.hpp"
#include "sim/blocks/query_buffer.hpp"

namespace hdxbar::hw {
namespace {

/// The two ends of the encoding stage.
struct FrontEnd {
  Input<Request>& samples;
  Output<Hypervector>& queries;
  Input<Pass>* passes = nullptr;  ///< Of a progressive search.
};

bool loops(const Chip& chip) { return chip.plan().passes.size() > 1; }

/// The sample as the encoder gets it: from the input buffer, or once in each pass.
template <class T>
std::pair<Output<T>*, Input<Pass>*> add_sequencer(Chip& chip, Output<T>& loaded) {
  if (!loops(chip)) return {&loaded, nullptr};
  auto& sequencer = chip.add<PassSequencer<T>, PassSequencer<T>>("sequencer");
  chip.connect(loaded, sequencer.samples);
  return {&sequencer.output, &sequencer.passes};
}

MatrixUnit& add_memory(Chip& chip, const char* name, TotalsFormat PassPlan::* format,
                       const BankedMatrix::MakeBank& make) {
  return chip.add<MatrixUnit>(name, [&](const char* own) -> std::unique_ptr<Unit> {
    if (!loops(chip)) return make(own, 0);
    return std::make_unique<BankedMatrix>(own, chip.circuit(), chip.plan(), format, make);
  });
}

/// It takes the host's requests, and writes the memory, in the host's place.
SearchController& add_learner(Chip& chip, const FrontEnd& front, MatrixUnit& memory, Stages first) {
  auto& controller = chip.add<LearningController, LearningController>("controller");
  chip.connect_requests(controller.requests, first);
  chip.connect(controller.samples, front.samples);
  chip.connect(controller.writes, memory.writes);
  chip.connect(memory.acknowledgements, controller.acknowledgements);
  memory.restore(chip.plan().learning->written_since(0));
  return controller;
}

SearchController& add_controller(Chip& chip, const FrontEnd& front, MatrixUnit& memory) {
  chip.connect_writes(memory);
  if (!loops(chip)) return chip.add<SearchController, CascadeController>("controller");
  auto& controller = chip.add<ProgressiveController, ProgressiveController>("controller");
  chip.connect(controller.passes, *front.passes);
  return controller;
}

FrontEnd build_projecting(Chip& chip, const Classifier& design) {
  auto& input = chip.add<Filter<Request, Operand>, FeatureBuffer>("input_buffer");
  const auto [sample, passes] = add_sequencer(chip, input.output);
  auto& memory = add_memory(
      chip, "item_memory", &PassPlan::projections,
      [&](const char* name, std::size_t pass) { return design.make_projection(name, chip, pass); });
  auto& encoder = chip.add<Filter<Totals, Hypervector>, PhaseEncoder>("encoder");
  chip.connect(*sample, memory.input);
  chip.connect(memory.output, encoder.input);
  return {input.input, encoder.output, passes};
}

FrontEnd build_bundling(Chip& chip, const Classifier& design) {
  auto& input = chip.add<Filter<Request, Symbols>, SymbolBuffer>("input_buffer");
  const auto [sample, passes] = add_sequencer(chip, input.output);
  auto& memory = chip.add<RowMemory>(
      "item_memory", [&](const char* name) { return design.make_rows(name, chip); });
  auto& encoder = chip.add<RowEncoder, BundlingEncoder>("encoder");
  chip.connect(*sample, encoder.input);
  encoder.memory(memory);
  return {input.input, encoder.output, passes};
}

/// The blocks of each encoder. One that is not here can only be left to software.
const std::map<EncoderKind, FrontEnd (*)(Chip&, const Classifier&)> front_ends{
    {EncoderKind::cosine, build_projecting},
    {EncoderKind::id_level, build_bundling},
    {EncoderKind::ngram, build_bundling},
    {EncoderKind::spatio_temporal, build_bundling},
};

FrontEnd build_front_end(Chip& chip, const Classifier& design) {
  if (chip.plan().options.encoder == Placement::crossbar) {
    return front_ends.at(kind_of(chip.plan().model->encoder))(chip, design);
  }
  auto& input = chip.add<Filter<Request, Hypervector>, VectorBuffer>("input_buffer");
  const auto [sample, passes] = add_sequencer(chip, input.output);
  return {input.input, *sample, passes};
}

}  // namespace

std::vector<PassPlan> plan_passes(const Model& model, const HardwareOptions& options) {
  // A search in software gets the whole query.
  if (options.search == Placement::software) return {{{0, dimensions_of(model.encoder)}}};
  std::vector<PassPlan> passes;
  for (const Cascade* stage : stages_of(model.cascade)) {
    passes.push_back(
        {{passes.empty() ? 0 : passes.back().dimensions.end, stage->weights.columns()}});
  }
  return passes;
}

void set_passes(ChipPlan& plan, std::vector<PassPlan> passes) {
  plan.projections = passes.front().projections;
  plan.scores = passes.front().scores;
  for (const PassPlan& pass : std::span(passes).subspan(1)) {
    plan.projections.columns += pass.projections.columns;
    plan.projections.bits = std::max(plan.projections.bits, pass.projections.bits);
    plan.projections.streamed = std::max(plan.projections.streamed, pass.projections.streamed);
    plan.scores.columns = std::max(plan.scores.columns, pass.scores.columns);
    plan.scores.bits = std::max(plan.scores.bits, pass.scores.bits);
  }
  plan.passes = std::move(passes);
}

void validate_encoder(const HardwareOptions& options, EncoderKind encoder) {
  require(options.encoder == Placement::software || front_ends.contains(encoder),
          fmt::format("no chip has blocks for the {} encoder; set chip.encoder = software",
                      name_of(encoder, encoder_names)));
}

void Classifier::build(Chip& chip) const {
  const Stages encoding = chip.add_stage("input_ready");
  const FrontEnd front = build_front_end(chip, *this);
  const bool learns = chip.plan().learning != nullptr;
  if (!learns) chip.connect_requests(front.samples, encoding);

  // The handover needs both stages. A loop has only the one.
  const Stages searching = loops(chip) ? 0 : chip.add_stage("search_ready");
  const Stages handed_over = loops(chip) ? 0 : encoding;
  auto& buffer = chip.add<Filter<Hypervector, Hypervector>, QueryBuffer>("query_buffer");
  chip.connect(front.queries, buffer.input, {.enters = searching});
  if (chip.plan().options.search == Placement::software) {
    auto& output = chip.add<Filter<Hypervector, Reply>, VectorOutput>("controller");
    chip.connect(buffer.output, output.input, {.leaves = encoding});
    chip.connect_replies(output.output, searching);
    return;
  }
  auto& memory =
      add_memory(chip, "associative_memory", &PassPlan::scores,
                 [&](const char* name, std::size_t pass) { return make_search(name, chip, pass); });
  auto& winner = chip.add<Filter<Totals, Winner>, WinnerTakeAll>("winner_take_all");
  auto& controller =
      learns ? add_learner(chip, front, memory, encoding) : add_controller(chip, front, memory);
  chip.connect(buffer.output, controller.queries, {.leaves = handed_over});
  chip.connect(controller.selections, memory.input);
  chip.connect(memory.output, winner.input);
  chip.connect(winner.output, controller.winners);
  chip.connect_replies(controller.replies, loops(chip) ? encoding : searching);
}

}  // namespace hdxbar::hw
