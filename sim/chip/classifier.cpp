#include "sim/chip/classifier.hpp"

#include <fmt/format.h>

#include <map>

#include "hdc/error.hpp"
#include "sim/blocks/bundling_encoder.hpp"
#include "sim/blocks/cascade_controller.hpp"
#include "sim/blocks/input_buffer.hpp"
#include "sim/blocks/phase_encoder.hpp"
#include "sim/blocks/query_buffer.hpp"

namespace hdxbar::hw {
namespace {

/// The two ends of the encoding stage.
struct FrontEnd {
  Input<Request>& samples;
  Output<Hypervector>& queries;
};

FrontEnd build_projecting(Chip& chip, const Classifier& design) {
  auto& input = chip.add<Filter<Request, Operand>, FeatureBuffer>("input_buffer");
  auto& memory = chip.add<MatrixUnit>(
      "item_memory", [&](const char* name) { return design.make_projection(name, chip); });
  auto& encoder = chip.add<Filter<Totals, Hypervector>, PhaseEncoder>("encoder");
  chip.connect(input.output, memory.input);
  chip.connect(memory.output, encoder.input);
  return {input.input, encoder.output};
}

FrontEnd build_bundling(Chip& chip, const Classifier& design) {
  auto& input = chip.add<Filter<Request, Symbols>, SymbolBuffer>("input_buffer");
  auto& memory = chip.add<RowMemory>(
      "item_memory", [&](const char* name) { return design.make_rows(name, chip); });
  auto& encoder = chip.add<RowEncoder, BundlingEncoder>("encoder");
  chip.connect(input.output, encoder.input);
  encoder.memory(memory);
  return {input.input, encoder.output};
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
  return {input.input, input.output};
}

}  // namespace

void validate_encoder(const HardwareOptions& options, EncoderKind encoder) {
  require(options.encoder == Placement::software || front_ends.contains(encoder),
          fmt::format("no chip has blocks for the {} encoder; set chip.encoder = software",
                      name_of(encoder, encoder_names)));
}

void Classifier::build(Chip& chip) const {
  const Stages encoding = chip.add_stage("input_ready");
  const FrontEnd front = build_front_end(chip, *this);
  chip.connect_requests(front.samples, encoding);

  // The handover needs both stages.
  const Stages searching = chip.add_stage("search_ready");
  auto& buffer = chip.add<Filter<Hypervector, Hypervector>, QueryBuffer>("query_buffer");
  chip.connect(front.queries, buffer.input, {.enters = searching});
  if (chip.plan().options.search == Placement::software) {
    auto& output = chip.add<Filter<Hypervector, Reply>, VectorOutput>("controller");
    chip.connect(buffer.output, output.input, {.leaves = encoding});
    chip.connect_replies(output.output, searching);
    return;
  }
  auto& memory = chip.add<MatrixUnit>("associative_memory",
                                      [&](const char* name) { return make_search(name, chip); });
  auto& winner = chip.add<Filter<Totals, Winner>, WinnerTakeAll>("winner_take_all");
  auto& controller = chip.add<SearchController, CascadeController>("controller");
  chip.connect(buffer.output, controller.queries, {.leaves = encoding});
  chip.connect(controller.selections, memory.input);
  chip.connect(memory.output, winner.input);
  chip.connect(winner.output, controller.winners);
  chip.connect_replies(controller.replies, searching);
  chip.connect_writes(memory);
}

}  // namespace hdxbar::hw
