// The digital chip: a regenerated item memory, stored vectors of few bits in SRAM, and as many
// lanes as it takes to keep up with the PCM chip.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "hdc/digital_model.hpp"
#include "sim/blocks/lane_matrix.hpp"
#include "sim/blocks/sram_item_memory.hpp"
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
  std::vector<PassPlan> passes;
  // One of each for each pass. There is no base unless the encoder is the cosine.
  std::vector<std::shared_ptr<const DigitalWeights>> base;
  std::vector<std::shared_ptr<const DigitalWeights>> vectors;

  bool regenerates() const { return !digital.generator_states.empty(); }
};

DigitalWeights base_weights(const DigitalModel& digital, Range dimensions) {
  const auto& cosine = *digital.model.encoder.as<CosineEncoder>();
  const std::size_t all = cosine.base.columns();
  PanelMatrix codes = dimensions.size() == all ? cosine.base : part_of(cosine, dimensions).base;
  const std::span<const std::uint32_t> states = digital.generator_states;
  if (states.empty()) {
    return {std::move(codes), static_cast<std::size_t>(digital.base_code.top()) + 1, false};
  }
  const std::size_t generators = states.size() / all;
  const auto own = states.subspan(dimensions.begin * generators, dimensions.size() * generators);
  return {std::move(codes), digital.base_code, std::vector(own.begin(), own.end())};
}

DigitalContents make_contents(const Application& application, const HardwareOptions& options,
                              DigitalNeeds needs) {
  DigitalContents contents{
      digital_model(application.model, application.train, needs, application.progress)};
  const Model& model = contents.digital.model;
  contents.passes = plan_passes(model, options);
  for (std::size_t pass = 0; pass < contents.passes.size(); ++pass) {
    if (kind_of(model.encoder) == EncoderKind::cosine && needs.encodes) {
      contents.base.push_back(std::make_shared<const DigitalWeights>(
          base_weights(contents.digital, contents.passes[pass].dimensions)));
    }
    contents.vectors.push_back(
        std::make_shared<const DigitalWeights>(*stages_of(model.cascade)[pass]));
  }
  return contents;
}

/// Of the item memory and of the associative memory.
using Lanes = std::array<std::size_t, 2>;

/// The banks of one memory share the lanes of the one that uses most.
std::vector<LanePlan> plan_banks(std::span<const std::shared_ptr<const DigitalWeights>> banks,
                                 std::size_t input_bits, std::size_t lanes) {
  std::vector<LanePlan> plans;
  for (const auto& weights : banks)
    plans.emplace_back(weights, input_bits, lanes).borrows_lanes = true;
  if (!plans.empty()) std::ranges::max_element(plans, {}, &LanePlan::lanes)->borrows_lanes = false;
  return plans;
}

std::size_t lanes_of(std::span<const LanePlan> banks) {
  return std::ranges::max_element(banks, {}, &LanePlan::lanes)->lanes();
}

class DigitalDesign : public Classifier {
 public:
  DigitalDesign(std::shared_ptr<const DigitalContents> shared, Lanes lanes)
      : contents(std::move(shared)),
        projection(plan_banks(contents->base, digital_input_bits, lanes[0])),
        search(plan_banks(contents->vectors, contents->digital.model.encoder.shape().code.bits,
                          lanes[1])) {
    for (LanePlan& bank : projection) bank.streams = true;
  }

  std::unique_ptr<Unit> make_projection(const char* name, Chip& chip,
                                        std::size_t pass) const override {
    if (contents->regenerates()) {
      return std::make_unique<RegeneratedMatrix>(name, chip.circuit(), projection[pass]);
    }
    return std::make_unique<SramMatrix>(name, chip.circuit(), projection[pass]);
  }
  std::unique_ptr<Unit> make_rows(const char* name, Chip& chip) const override {
    if (chip.plan().model->record.imported) {
      return std::make_unique<SramItemMemory>(name, chip.circuit(), chip.plan());
    }
    return std::make_unique<WiredItemMemory>(name, chip.circuit(), chip.plan());
  }
  std::unique_ptr<Unit> make_search(const char* name, Chip& chip, std::size_t pass) const override {
    return std::make_unique<SramMatrix>(name, chip.circuit(), search[pass]);
  }

  std::shared_ptr<const DigitalContents> contents;
  std::vector<LanePlan> projection;
  std::vector<LanePlan> search;
};

ChipPlan plan_with(const std::shared_ptr<const DigitalContents>& contents,
                   const HardwareOptions& options, Lanes lanes) {
  const auto design = std::make_shared<const DigitalDesign>(contents, lanes);
  const Model& model = contents->digital.model;
  ChipPlan plan{.model = &model,
                .options = options,
                .stores_phases = !contents->regenerates(),
                .design = design};
  std::vector<PassPlan> passes = contents->passes;
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    passes[pass].scores = design->search[pass].format(double{plan.query_code().step} /
                                                      code_scale(*stages_of(model.cascade)[pass]));
    if (design->projection.empty()) continue;
    passes[pass].projections =
        design->projection[pass].format(model.encoder.as<CosineEncoder>()->gain);
  }
  set_passes(plan, std::move(passes));
  if (!design->projection.empty()) {
    plan.choices = {{"base_bits", contents->digital.base_code.bits()},
                    {"item_memory_lanes", lanes_of(design->projection)}};
  }
  if (options.search == Placement::crossbar) {
    plan.choices.emplace_back("weight_bits", contents->vectors.front()->code.bits());
    plan.choices.emplace_back("associative_memory_lanes", lanes_of(design->search));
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
                         .power_gating = options.power_gating,
                         .digital = options.digital,
                         .stores = options.stores,
                         .technology = options.technology};
  shared.array = {.compensation = Compensation::none};
  return shared;
}

/// The cycles from one answer to the next under full load.
double interval_on(const Samples& samples, const ChipPlan& plan) {
  return simulate_chip(plan, RandomStream(0),
                       {.samples = &samples, .requests = each_sample(samples.size())})
      .interval_cycles;
}

/// The PCM chip with the same timing, and with nothing that could disturb it.
HardwareOptions flawless_pcm(const HardwareOptions& options, const Model& model) {
  HardwareOptions pcm = shared_options(options);
  pcm.design = DesignKind::pcm;
  pcm.lanes = options.lanes;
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
  pcm.array.read_voltage_v = std::max(1e-3, options.technology.least_read_voltage_v.value);
  pcm.array.read_phases = array.read_phases;
  pcm.array.coding = array.coding;
  pcm.array.adc = {.quantise = false,
                   .columns = array.adc.columns,
                   .time_s = array.adc.time_s,
                   .integrating = array.adc.integrating};
  DeviceOptions& device = pcm.array.device;
  device.g_max_s = options.array.device.g_max_s;
  device.programming_noise = device.drift = false;
  device.read_noise = ReadNoise::off;
  return pcm;
}

/// Times a design with so many lanes.
using IntervalOf = std::function<double(Lanes)>;

/// The fewest lanes of one unit, to within a tenth, that meet `interval` with the other at its
/// fastest.
std::size_t fewest_lanes(std::size_t unit, double interval, const IntervalOf& interval_of) {
  std::size_t enough = most_lanes;
  for (std::size_t too_few = 0; enough > too_few + 1 + too_few / 10;) {
    Lanes tried{most_lanes, most_lanes};
    tried.at(unit) = static_cast<std::size_t>(std::sqrt((too_few + 1) * enough));
    (interval_of(tried) <= interval ? enough : too_few) = tried.at(unit);
  }
  return enough;
}

/// Lanes with which the chip takes the calibration samples as fast as the PCM chip does.
Lanes size_lanes(const Application& application, const HardwareOptions& options,
                 const std::shared_ptr<const DigitalContents>& contents) {
  const HardwareOptions shared = shared_options(options);
  const auto timed_on = [&](const Samples& samples) -> IntervalOf {
    return [&](Lanes lanes) { return interval_on(samples, plan_with(contents, shared, lanes)); };
  };
  const Samples& all = application.calibration;
  std::vector<std::size_t> first(std::min<std::size_t>(all.size(), 16));
  std::ranges::iota(first, std::size_t{0});
  const Samples few = select(all, first);
  const ChipPlan pcm = plan_chip(application, flawless_pcm(options, application.model));
  Lanes lanes{most_lanes, most_lanes};
  // New queries open more nodes than training samples do, so the chip gets a little to spare. Where
  // lanes are not the limit, it is enough to come near the best that they can do.
  const auto goal_on = [&](const Samples& samples) {
    const double wanted = interval_on(samples, pcm);
    const double best = timed_on(samples)({most_lanes, most_lanes});
    return std::max(0.97 * wanted, best > wanted ? 1.1 * best : best);
  };
  const double rough_goal = goal_on(few);
  if (!contents->base.empty()) lanes[0] = fewest_lanes(0, rough_goal, timed_on(few));
  if (options.search == Placement::crossbar) lanes[1] = fewest_lanes(1, rough_goal, timed_on(few));
  for (const double goal = goal_on(all); timed_on(all)(lanes) > goal;) {
    for (std::size_t& own : lanes) own = std::min(most_lanes, own + divide_up(own, 10));
  }
  return lanes;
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
      application.memo.get(fmt::format("digital model {} {} {}", needs.encodes, needs.weight_bits,
                                       options.search == Placement::crossbar),
                           [&] { return make_contents(application, options, needs); });
  Lanes lanes{options.digital.lanes, options.digital.lanes};
  if (options.digital.lanes == 0) lanes = size_lanes(application, options, contents);
  return plan_with(contents, digital_options(options), lanes);
}

HardwareOptions digital_options(const HardwareOptions& options) {
  HardwareOptions own = shared_options(options);
  own.array.device.temperature_k = options.array.device.temperature_k;
  own.faults = options.faults;
  own.hardening = options.hardening;
  return own;
}

}  // namespace hdxbar::hw
