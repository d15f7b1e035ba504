#include "models/array/periphery.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "models/array/plan.hpp"
#include "models/physics.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t most_sampled_panels = 8;
/// The transconductance of an input pair over its current, in moderate inversion.
constexpr double transconductance_per_a = 15;
/// An amplifier settles within this share of a pulse.
constexpr double settling_share = 0.1;

/// Of one column of one tile, in units of g_max.
struct ColumnLoad {
  double peak = 0;         ///< That conducts at once, toward the amplifier.
  double conductance = 0;  ///< Of all its devices, on average.
};

using ColumnSums = std::array<float, panel_columns>;

/// `sides` holds the positive and the negative devices of the tile, from its first even row.
float peak_load(const ArrayPlan& plan, const ReadCircuit& circuit,
                const std::array<Matrix<float>, 2>& sides, std::span<const std::int16_t> inputs,
                Range rows) {
  std::array<ColumnSums, 4> sums{};  // By the sign of the input, and the side.
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    // Every pulse is on at the start, but a serial input has only some of its bits set.
    if (inputs[row] == 0 || (circuit.serial && inputs[row] % 2 == 0)) continue;
    for (std::size_t side = 0; side < plan.layout.sides(); ++side) {
      ColumnSums sum = sums[(inputs[row] < 0 ? 2 : 0) + side];
      const float* devices = sides[side].row(row - rows.begin / 2 * 2).data();
      for (std::size_t c = 0; c < panel_columns; ++c) sum[c] += devices[c];
      sums[(inputs[row] < 0 ? 2 : 0) + side] = sum;
    }
  }
  float peak = 0;
  for (std::size_t c = 0; c < panel_columns; ++c) {
    peak = std::max(peak, circuit.phases == 1
                              ? std::abs(sums[0][c] - sums[1][c] - sums[2][c] + sums[3][c])
                              : std::max({sums[0][c], sums[1][c], sums[2][c], sums[3][c]}));
  }
  return peak;
}

/// Fills `sides` with the devices of one tile, from its first even row, and returns the sum of the
/// magnitudes of its weights.
double read_devices(const ArrayPlan& plan, std::size_t panel, Range rows, float least,
                    std::array<Matrix<float>, 2>& sides) {
  const std::size_t before = rows.begin % 2 * panel_columns;
  const std::span<float> positive = sides[0].values().first(before + rows.size() * panel_columns);
  const std::span<float> negative = sides[1].values();
  plan.targets.read(panel, rows.begin / 2 * 2, positive,
                    (1 - least) / static_cast<float>(plan.full_target));
  double magnitudes = 0;
  for (std::size_t i = before; i < positive.size(); ++i) {
    magnitudes += std::abs(positive[i]);
    negative[i] = least + std::max(-positive[i], 0.0F);
    positive[i] = least + std::max(positive[i], 0.0F);
  }
  return magnitudes;
}

ColumnLoad sample_load(const ArrayPlan& plan, const ReadCircuit& circuit, float least) {
  const ArrayLayout& layout = plan.layout;
  const std::size_t panels = plan.targets.panels();
  const std::size_t height = layout.row_tiles.front().rows.size();
  ColumnLoad load;
  std::size_t columns = 0;
  std::array sides{Matrix<float>(height + 2, panel_columns),
                   Matrix<float>(height + 2, panel_columns)};
  for (std::size_t panel = 0; panel < panels; panel += divide_up(panels, most_sampled_panels)) {
    columns += block_of(panel, panel_columns, layout.columns).size();
    for (const RowTile& tile : layout.row_tiles) {
      load.conductance += read_devices(plan, panel, tile.rows, least, sides);
      for (std::size_t read = 0; read < plan.calibration_inputs.rows(); ++read) {
        load.peak = std::max<double>(
            load.peak,
            peak_load(plan, circuit, sides, plan.calibration_inputs.row(read), tile.rows));
      }
    }
  }
  load.conductance = (load.conductance / static_cast<double>(columns * layout.rows) +
                      least * static_cast<double>(layout.sides())) *
                     static_cast<double>(height);
  return load;
}

/// The share of a pulse for which the mean row conducts.
double mean_input(const ArrayPlan& plan, const ReadCircuit& circuit) {
  const Matrix<std::int16_t>& inputs = plan.calibration_inputs;
  double sum = 0;
  for (const std::int16_t input : inputs.values()) sum += std::abs(input);
  const double mean = sum / static_cast<double>(std::max<std::size_t>(1, inputs.values().size()));
  return circuit.serial ? 0.5 : mean / plan.full_input;
}

/// The variance of a conversion, in coulombs squared, from the array and the amplifier or, in
/// voltage mode, from sampling the column's own potential.
double column_variance(const ArrayPlan& plan, const ArrayOptions& options,
                       const ReadCircuit& circuit, const ColumnLoad& load) {
  const DeviceOptions& device = options.device;
  const double conductance_s = load.conductance * device.g_max_s;
  const double per_siemens_c = options.read_voltage_v * circuit.pulse_s;
  const auto phases = static_cast<double>(circuit.phases);
  // Each of four phases has one side of the pairs connected.
  const double connected_s = circuit.pulse_s * std::max(1.0, phases / 2);
  double variance =
      charge_variance(conductance_s,
                      conductance_s * per_siemens_c * mean_input(plan, circuit) +
                          circuit.bias_charge_c * phases / static_cast<double>(circuit.pulses),
                      connected_s, device.temperature_k);
  if (circuit.bias_charge_c > 0) {
    // The input pair's noise voltage, that of a resistance of 4/3 over its transconductance, drives
    // a current through all those devices.
    const double pair_s = transconductance_per_a * circuit.bias_charge_c / circuit.drive_time_s();
    variance += charge_variance(conductance_s * conductance_s * 4 / 3 / pair_s, 0, connected_s,
                                device.temperature_k);
  }
  if (options.sensing == Sensing::voltage) {
    const double capacitance_f = column_capacitance_f(plan.layout, options) +
                                 integrator_capacitance_f(options.adc, options.periphery.supply_v);
    variance = phases * boltzmann_j_per_k * device.temperature_k / capacitance_f *
               std::pow(conductance_s * circuit.pulse_s, 2);
  }
  // Serial bits are added with their weights, whose squares sum to this.
  const double full = plan.full_input;
  if (circuit.serial) variance *= (std::pow(full + 1, 2) - 1) / 3 / (full * full);
  return variance;
}

/// The charge that makes one step of a converter.
double step_c(const ArrayPlan& plan, const ArrayOptions& options, const ReadCircuit& circuit) {
  return plan.level / plan.full_input / plan.full_target *
         (options.device.g_max_s - options.device.g_min_s) * options.read_voltage_v *
         circuit.pulse_s;
}

/// Its reset, and the shot noise of a typical signal of a quarter of the range, in steps squared.
double integrator_variance(const ArrayOptions& options) {
  const double supply_v = options.periphery.supply_v;
  const double capacitance_f = integrator_capacitance_f(options.adc, supply_v);
  const double range_c = capacitance_f * supply_v / 2;
  return (boltzmann_j_per_k * options.device.temperature_k * capacitance_f +
          electron_c * range_c / 4) /
         std::pow(std::ldexp(range_c, -static_cast<int>(options.adc.bits)), 2);
}

}  // namespace

double pulse_time_s(const ArrayOptions& options, int full_input) {
  const int steps = options.coding == InputCoding::bit_serial ? 1 : full_input;
  return std::max(options.read_time_s, steps * options.periphery.pulse_step_s);
}

double integrator_capacitance_f(const AdcOptions& adc, double supply_v) {
  const double electrons = 12 * std::exp2(2 * (static_cast<double>(adc.bits) - adc.lost_bits));
  // Less is lost among the parasitics, and more holds the whole current of a column.
  return std::clamp(electrons * electron_c / (supply_v / 2), 10e-15, 10e-12);
}

double column_capacitance_f(const ArrayLayout& layout, const ArrayOptions& options) {
  return options.periphery.cell_capacitance_f *
         static_cast<double>(layout.row_tiles.front().rows.size() * layout.sides() *
                             options.device.parallel);
}

double charge_variance(double conductance_s, double charge_c, double time_s, double temperature_k) {
  return 2 * boltzmann_j_per_k * temperature_k * conductance_s * time_s + electron_c * charge_c;
}

ReadCircuit size_read_circuit(const ArrayPlan& plan, const ArrayOptions& options) {
  const ArrayLayout& layout = plan.layout;
  const DeviceOptions& device = options.device;
  // Single devices meet inputs of one sign, and so need one phase.
  ReadCircuit circuit{.phases = layout.differential ? options.read_phases : 1,
                      .serial = options.coding == InputCoding::bit_serial && !plan.binary_inputs,
                      .pulse_s = pulse_time_s(options, plan.full_input)};
  circuit.pulses = circuit.phases *
                   (circuit.serial ? std::bit_width(static_cast<unsigned>(plan.full_input)) : 1);

  const ColumnLoad load = sample_load(plan, circuit, static_cast<float>(floor_share(device)));
  if (options.sensing == Sensing::current) {
    // A class-A stage for the peak, and an input pair that settles the column's capacitance.
    const double peak_a = load.peak * device.g_max_s * options.read_voltage_v;
    const double time_constants = static_cast<double>(options.adc.bits) * std::numbers::ln2;
    circuit.bias_charge_c = static_cast<double>(circuit.pulses) *
                            (options.periphery.amplifier_bias * peak_a * circuit.pulse_s +
                             column_capacitance_f(layout, options) * time_constants /
                                 settling_share / transconductance_per_a);
  }

  // The rounding has a variance of 1/12, and each lost bit makes the whole four times as much.
  const double squared_step = std::pow(step_c(plan, options, circuit), 2);
  double variance =
      std::pow(options.adc.noise_lsb, 2) + std::pow(options.adc.noise_c, 2) / squared_step;
  if (options.adc.quantise) variance += (std::exp2(2 * options.adc.lost_bits) - 1) / 12;
  if (options.thermal_noise)
    variance +=
        column_variance(plan, options, circuit, load) / squared_step + integrator_variance(options);
  circuit.noise_lsb = std::sqrt(variance);
  circuit.offset_lsb =
      std::hypot(options.adc.offset_lsb, options.adc.offset_c / std::sqrt(squared_step));
  return circuit;
}

}  // namespace hdxbar
