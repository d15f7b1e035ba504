#include "sim/chip/factorizer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "hdc/algebra/packed.hpp"
#include "hdc/encoders/given.hpp"
#include "hdc/error.hpp"
#include "hdc/factorizer.hpp"
#include "models/limits.hpp"
#include "sim/blocks/input_buffer.hpp"
#include "sim/blocks/lane_matrix.hpp"
#include "sim/blocks/pcm_matrix.hpp"
#include "sim/blocks/resonator.hpp"
#include "sim/chip/chip.hpp"
#include "sim/chip/design.hpp"

namespace hdxbar {
namespace hw {
namespace {

constexpr StorageOptions codebook_cells{.cells = Cells::binary};

/// One of the two memories, in either kind of chip.
struct MemoryPlan {
  std::optional<ArrayPlan> array;
  std::optional<LanePlan> lanes;

  TotalsFormat format(const HardwareOptions& options) const {
    return array ? format_of(*array, options.array) : lanes.value().format(1);
  }
  MatrixUnit& add_to(Chip& chip, const char* name) const {
    return chip.add<MatrixUnit>(name, [&](const char* own) -> std::unique_ptr<Unit> {
      if (array) return std::make_unique<PcmMatrix>(own, chip.circuit(), *array);
      return std::make_unique<SramMatrix>(own, chip.circuit(), lanes.value());
    });
  }
};

class FactorizerDesign : public Design {
 public:
  void build(Chip& chip) const override {
    const Stages loop = chip.add_stage("input_ready");
    auto& input = chip.add<Filter<Request, Hypervector>, VectorBuffer>("input_buffer");
    MatrixUnit& similarities = similarity.add_to(chip, "similarity_memory");
    auto& activation = chip.add<Filter<Totals, Activations>>("activation", [&](const char* name) {
      const double dither = similarity.lanes ? chip.plan().options.digital.dither : 0;
      return std::make_unique<Activation>(name, chip.circuit(), chip.plan(), network, dither);
    });
    MatrixUnit& projections = projection.add_to(chip, "projection_memory");
    auto& resonator = chip.add<Resonator>("resonator", [&](const char* name) {
      return std::make_unique<Resonator>(name, chip.circuit(), network, first);
    });
    chip.connect_requests(input.input, loop);
    chip.connect(input.output, resonator.products);
    chip.connect(resonator.unbound, similarities.input);
    chip.connect(similarities.output, activation.input);
    chip.connect(activation.output, resonator.activations);
    chip.connect(resonator.active, projections.input);
    chip.connect(projections.output, resonator.projections);
    chip.connect_replies(resonator.replies, loop);
  }

  Model model;  ///< The codebook, as the stored vectors for given queries.
  FactorizerOptions network;
  BitMatrix first;
  MemoryPlan similarity;
  MemoryPlan projection;
};

/// Inputs that set the range of the projection's converters: a few similarities at the threshold.
BitMatrix typical_activations(const FactorizerOptions& network, std::size_t dimensions,
                              std::size_t bits) {
  const double level =
      network.threshold * static_cast<double>(dimensions) * activation_scale(bits, dimensions);
  const QueryCode code{bits};
  const int active = std::max(1, static_cast<int>(std::lrint(level)));
  BitMatrix inputs(64, network.codebook, code);
  for (std::size_t i = 0; i < inputs.rows(); ++i) {
    const std::vector<std::size_t> order = RandomStream(i).permutation(network.codebook);
    for (std::size_t place = 0; place < order.size(); ++place) {
      const int lifted = (place < 4 ? active : 0) + code.lift();
      for (std::size_t bit = 0; bit < bits; ++bit) {
        set_bit(inputs.plane(i, bit), order[place], (lifted & code.weight(bit)) != 0);
      }
    }
  }
  return inputs;
}

LanePlan lanes_for(const Cascade& vectors, std::size_t input_bits, const HardwareOptions& options) {
  const auto cycles = static_cast<std::size_t>(cycles_for(options, options.array.read_time_s));
  const std::size_t fitting = divide_up(vectors.weights.rows(), cycles) * vectors.weights.columns();
  return {std::make_shared<const DigitalWeights>(vectors), input_bits,
          options.digital.lanes > 0 ? options.digital.lanes : fitting};
}

}  // namespace
}  // namespace hw

void validate_factorizer(const HardwareOptions& options, std::size_t dimensions) {
  require(options.search == Placement::crossbar, "a factorizer needs chip.search = crossbar");
  HardwareOptions own = options;
  own.storage = hw::codebook_cells;
  validate_design(own, {EncoderKind::given, dimensions, 2});
}

ChipPlan plan_factorizer(const BitMatrix& codebook, const FactorizerOptions& network,
                         const HardwareOptions& options) {
  const std::size_t dimensions = codebook.dimensions();
  validate_factorizer(options, dimensions);
  Matrix<float> vectors(codebook.rows(), dimensions);
  Matrix<float> turned(dimensions, codebook.rows());
  for (std::size_t row = 0; row < codebook.rows(); ++row) {
    unpack_values(codebook, row, vectors.row(row));
    for (std::size_t d = 0; d < dimensions; ++d) turned(d, row) = vectors(row, d);
  }
  const Cascade transposed = flat_cascade(std::move(turned), 2);
  auto design = std::make_shared<hw::FactorizerDesign>();
  design->model = {.encoder = GivenEncoder{dimensions},
                   .cascade = flat_cascade(std::move(vectors), 2)};
  design->network = network;
  design->first = first_estimates(codebook, network.factors);

  ChipPlan plan{.model = &design->model,
                .options = with_process(options),
                .design = design,
                .factors = network.factors};
  plan.options.encoder = Placement::software;
  const Cascade& stored = design->model.cascade;
  if (options.design == DesignKind::pcm) {
    // The converters of the similarities must reach that of a vector with itself.
    std::vector<std::uint32_t> some(std::min(codebook.rows(), most_calibration_samples));
    std::ranges::iota(some, 0U);
    design->similarity.array =
        map_search(stored, select_rows(codebook, some), hw::codebook_cells, plan.options.array);
    design->similarity.array->unbiased_gains = true;
    design->projection.array =
        map_search(transposed, hw::typical_activations(network, dimensions, options.input_bits),
                   hw::codebook_cells, plan.options.array);
  } else {
    const hw::LanePlan& searching =
        design->similarity.lanes.emplace(hw::lanes_for(stored, 1, options));
    plan.options = hw::digital_options(plan.options);
    hw::LanePlan& projecting = design->projection.lanes.emplace(
        hw::lanes_for(transposed, plan.options.input_bits, options));
    projecting.skips_zeros = true;
    plan.choices = {{"similarity_memory_lanes", searching.lanes()},
                    {"projection_memory_lanes", projecting.lanes()}};
  }
  plan.scores = design->similarity.format(plan.options);
  plan.projections = design->projection.format(plan.options);
  return plan;
}

}  // namespace hdxbar
