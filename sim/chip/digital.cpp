// The digital chip: a regenerated item memory, stored vectors of few bits in SRAM, and as many
// lanes as it takes to keep up with the PCM chip.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "hdc/digital_model.hpp"
#include "sim/blocks/lane_matrix.hpp"
#include "sim/blocks/wired_item_memory.hpp"
#include "sim/chip/classifier.hpp"
#include "sim/chip/simulate.hpp"

namespace hdxbar::hw {
namespace {

constexpr std::size_t digital_input_bits = 8;
constexpr std::size_t most_lanes = std::size_t{1} << 24U;

/// The model, and its matrices as the lanes take them.
struct DigitalContents {
  DigitalModel digital;
  std::shared_ptr<const DigitalWeights> base;  ///< Null unless the encoder is the cosine.
  std::shared_ptr<const DigitalWeights> vectors;
};

PanelMatrix vector_codes(const Cascade& cascade) {
  PanelMatrix codes(cascade.weights.columns(), cascade.weights.rows());
  for (std::size_t panel = 0; panel < codes.panels(); ++panel) {
    const Range vectors = block_of(panel, panel_columns, codes.columns());
    Matrix<float> values(codes.rows(), panel_columns);
    for (std::size_t v = vectors.begin; v < vectors.end; ++v) {
      for (std::size_t d = 0; d < codes.rows(); ++d)
        values(d, v - vectors.begin) = cascade.weights(v, d);
    }
    codes.write(panel, 0, values.values(), code_scale(cascade));
  }
  return codes;
}

DigitalContents make_contents(const Application& application, DigitalNeeds needs) {
  DigitalContents contents{digital_model(application.model, application.train, application.training,
                                         needs, application.progress)};
  const Model& model = contents.digital.model;
  if (const auto* cosine = model.encoder.as<CosineEncoder>(); cosine != nullptr && needs.encodes) {
    contents.base = std::make_shared<const DigitalWeights>(
        cosine->base, std::size_t{1} << contents.digital.base_bits, false);
  }
  contents.vectors = std::make_shared<const DigitalWeights>(
      vector_codes(model.cascade), model.cascade.levels, model.cascade.unipolar);
  return contents;
}

/// Of the item memory and of the associative memory.
using Lanes = std::array<std::size_t, 2>;

class DigitalDesign : public Classifier {
 public:
  DigitalDesign(std::shared_ptr<const DigitalContents> shared, Lanes lanes)
      : contents(std::move(shared)), search(contents->vectors, 1, lanes[1]) {
    if (contents->base) projection.emplace(contents->base, digital_input_bits, lanes[0]);
  }

  std::unique_ptr<Unit> make_projection(const char* name, Chip& chip) const override {
    if (contents->digital.regenerated) {
      return std::make_unique<RegeneratedMatrix>(name, chip.circuit(), *projection);
    }
    return std::make_unique<SramMatrix>(name, chip.circuit(), *projection);
  }
  std::unique_ptr<Unit> make_rows(const char* name, Chip& chip) const override {
    return std::make_unique<WiredItemMemory>(name, chip.circuit(), chip.plan());
  }
  std::unique_ptr<Unit> make_search(const char* name, Chip& chip) const override {
    return std::make_unique<SramMatrix>(name, chip.circuit(), search);
  }

  std::shared_ptr<const DigitalContents> contents;
  std::optional<LanePlan> projection;
  LanePlan search;
};

ChipPlan plan_with(const std::shared_ptr<const DigitalContents>& contents,
                   const HardwareOptions& options, Lanes lanes) {
  const auto design = std::make_shared<const DigitalDesign>(contents, lanes);
  const Model& model = contents->digital.model;
  ChipPlan plan{.model = &model,
                .options = options,
                .scores = design->search.format(1.0 / code_scale(model.cascade)),
                .stores_phases = !contents->digital.regenerated,
                .design = design};
  if (design->projection) {
    plan.projections = design->projection->format(model.encoder.as<CosineEncoder>()->gain);
    plan.choices = {{"base_bits", contents->digital.base_bits},
                    {"item_memory_lanes", design->projection->lanes()}};
  }
  if (options.search == Placement::crossbar) {
    plan.choices.emplace_back("weight_bits", contents->vectors->bits);
    plan.choices.emplace_back("associative_memory_lanes", design->search.lanes());
  }
  return plan;
}

/// The options that are not about PCM, or about faults.
HardwareOptions shared_options(const HardwareOptions& options) {
  HardwareOptions shared{.design = options.design,
                         .encoder = options.encoder,
                         .search = options.search,
                         .clock_s = options.clock_s,
                         .pipelined = options.pipelined,
                         .bus_bits = options.bus_bits,
                         .input_bits = digital_input_bits,
                         .counter_bits = options.counter_bits,
                         .query_rate_hz = options.query_rate_hz,
                         .digital = options.digital,
                         .technology = options.technology};
  shared.array.compensation = Compensation::none;
  return shared;
}

/// Times designs under full load, on some training samples.
class LoadTest {
 public:
  explicit LoadTest(const Samples& calibration) {
    std::vector<std::size_t> first(std::min<std::size_t>(calibration.size(), 32));
    std::iota(first.begin(), first.end(), std::size_t{0});
    samples_ = select(calibration, first);
  }

  double interval_cycles(const ChipPlan& plan) const {
    return simulate_chip(plan, RandomStream(0),
                         {.samples = &samples_, .requests = each_sample(samples_.size())})
        .interval_cycles;
  }

 private:
  Samples samples_;
};

/// The PCM chip with the same timing, and with nothing that could disturb it.
HardwareOptions flawless_pcm(const HardwareOptions& options, const Model& model) {
  HardwareOptions pcm = shared_options(options);
  pcm.design = DesignKind::pcm;
  pcm.lanes = options.lanes;
  pcm.input_bits = options.input_bits;
  pcm.sense.time_s = options.sense.time_s;
  if (weight_levels(options.storage) == model.cascade.levels) {
    pcm.storage = options.storage;
    pcm.storage.differential = pcm.storage.differential || model.cascade.levels != 2;
    pcm.storage.clip = 0;
    pcm.storage.partitions = 1;
  }
  const ArrayOptions& array = options.array;
  pcm.array.tile_rows = array.tile_rows;
  pcm.array.tile_columns = array.tile_columns;
  pcm.array.read_time_s = array.read_time_s;
  pcm.array.adc = {.quantise = false, .columns = array.adc.columns, .time_s = array.adc.time_s};
  DeviceOptions& device = pcm.array.device;
  device.programming_noise = device.drift = false;
  device.read_noise = ReadNoise::off;
  return pcm;
}

/// The fewest lanes, to within a tenth, with which a query follows the one before in `interval`
/// cycles. If no number does that, then those that come within a tenth of the best.
template <class IntervalOf>
Lanes fewest_lanes(double interval, const std::vector<std::size_t>& units,
                   const IntervalOf& interval_of) {
  constexpr double tenth_more = 1.1;
  const Lanes most{most_lanes, most_lanes};
  if (const double best = interval_of(most); best > interval) interval = best * tenth_more;
  Lanes lanes = most;
  for (const std::size_t unit : units) {
    for (std::size_t too_few = 0;
         static_cast<double>(lanes[unit]) > static_cast<double>(too_few + 1) * tenth_more;) {
      Lanes tried = most;
      tried[unit] = std::lround(std::sqrt(std::max<std::size_t>(too_few, 1) * lanes[unit]));
      (interval_of(tried) <= interval ? lanes[unit] : too_few) = tried[unit];
    }
  }
  // Each unit was sized with the other at its fastest.
  while (interval_of(lanes) > interval) {
    for (std::size_t& own : lanes) own = std::min(most_lanes, own + divide_up(own, 10));
  }
  return lanes;
}

Lanes size_lanes(const Application& application, const HardwareOptions& options,
                 const std::shared_ptr<const DigitalContents>& contents) {
  const LoadTest test(application.calibration);
  const HardwareOptions shared = shared_options(options);
  std::vector<std::size_t> units;
  if (contents->base) units.push_back(0);
  if (options.search == Placement::crossbar) units.push_back(1);
  return fewest_lanes(
      test.interval_cycles(plan_chip(application, flawless_pcm(options, application.model))), units,
      [&](Lanes lanes) { return test.interval_cycles(plan_with(contents, shared, lanes)); });
}

}  // namespace

void validate_digital(const HardwareOptions& options, const ModelOutline& model) {
  validate_encoder(options, model.encoder);
}

ChipPlan plan_digital(const Application& application, const HardwareOptions& options) {
  // A search that is left to software has no reason to save bits.
  const DigitalNeeds needs{options.encoder == Placement::crossbar,
                           options.search == Placement::crossbar ? options.digital.weight_bits : 8};
  const auto contents =
      application.memo.get(fmt::format("digital model {} {}", needs.encodes, needs.weight_bits),
                           [&] { return make_contents(application, needs); });
  Lanes lanes{options.digital.lanes, options.digital.lanes};
  if (options.digital.lanes == 0) lanes = size_lanes(application, options, contents);
  HardwareOptions own = shared_options(options);
  own.faults = options.faults;
  own.hardening = options.hardening;
  return plan_with(contents, own, lanes);
}

}  // namespace hdxbar::hw
