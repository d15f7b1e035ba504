#include "sim/study/chip_noise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hdc/algebra/packed.hpp"
#include "hdc/encoders/regenerated.hpp"
#include "hdc/training/rounding.hpp"
#include "models/array/cells.hpp"
#include "models/array/compensation.hpp"
#include "models/array/precision.hpp"
#include "models/limits.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t probe_inputs = 32;
constexpr std::size_t most_probe_rows = 1024;
constexpr std::size_t probe_columns = 64;

RandomStream probe_stream() { return RandomStream(0).fork("chip noise"); }

Matrix<float> normal_matrix(std::size_t rows, std::size_t columns, std::string_view purpose) {
  Matrix<float> matrix(rows, columns);
  probe_stream().fork(purpose).normals(0, matrix.values());
  return matrix;
}

/// The mean square of the plan's inputs, as shares of a full one, summed over its rows.
double input_power(const ArrayPlan& plan) {
  double squares = 0;
  for (const int input : plan.calibration_inputs.values()) squares += input * input;
  return squares / std::pow(plan.full_input, 2) /
         static_cast<double>(plan.calibration_inputs.rows());
}

/// Takes away the offsets and the noise of the conversions, a part of which is fixed in charge, and
/// then the devices' errors. What is left is that of the converters' rounding and of the wires.
ArrayNoise measure_array(ArrayPlan plan, ArrayOptions options) {
  const auto squared_error = [&] {
    const Crossbar crossbar(plan, options, options.device.age_s, probe_stream());
    const ProductError error =
        measure_error(crossbar, calibrate(crossbar, options, probe_stream()).gains);
    // Past that, an array gives only noise.
    constexpr double most = 100;
    return error.squared_signal > 0 ? std::min(error.squared_error / error.squared_signal, most)
                                    : 0;
  };
  const double with_offsets = squared_error();
  options.adc.offset_c = 0;
  plan.circuit = size_read_circuit(plan, options);
  const double all = std::min(with_offsets, squared_error());
  const double noisy_lsb = std::exchange(plan.circuit.noise_lsb, 0);
  const double quiet = std::min(all, squared_error());
  options.adc.noise_c = 0;
  options.thermal_noise = false;
  const double ranged_share =
      noisy_lsb > 0 ? std::pow(size_read_circuit(plan, options).noise_lsb / noisy_lsb, 2) : 1;
  options.device.programming_noise = options.device.drift = false;
  options.device.read_noise = ReadNoise::off;
  const double rounding = std::min(quiet, squared_error());
  return {std::sqrt(quiet - rounding), std::sqrt(rounding + (all - quiet) * ranged_share),
          std::sqrt((with_offsets - all + (all - quiet) * (1 - ranged_share)) * input_power(plan)),
          options.tile_rows};
}

ArrayNoise projection_noise(const ArrayOptions& options, std::size_t base_bits) {
  const std::size_t rows = std::min(options.tile_rows, most_probe_rows);
  CosineEncoder encoder = draw_cosine_encoder(rows, probe_columns, probe_stream());
  if (base_bits > 0) encoder = round_base(std::move(encoder), base_bits);
  // A device of so few states serves only the binary encoders.
  if (options.device.states != 0 &&
      std::cmp_greater_equal(encoder.base.peak(), options.device.states)) {
    return {};
  }
  encoder.centre.assign(rows, 0);
  encoder.scale.assign(rows, 1);
  constexpr std::size_t fine_inputs = 8;
  return measure_array(
      map_projection(encoder, normal_matrix(probe_inputs, rows, "features"), fine_inputs, options),
      options);
}

ArrayNoise search_noise(const HardwareOptions& hardware, const ModelOptions& model) {
  const std::size_t rows = std::min({hardware.array.tile_rows, most_probe_rows, model.dimensions});
  Cascade vectors = flat_cascade(normal_matrix(probe_columns, rows, "vectors"));
  if (const std::size_t levels = model.weight_levels; levels != 0) {
    vectors =
        round_to_nearest(vectors, {levels, levels == 2 && model.similarity == Similarity::dot});
  }
  BitMatrix queries(probe_inputs, rows);
  for (std::size_t i = 0; i < probe_inputs; ++i) {
    draw_bits(probe_stream().fork("queries").fork(i), rows, queries.row(i));
  }
  StorageOptions storage = hardware.storage;
  storage.partitions = 1;
  return measure_array(map_search(vectors, queries, storage, hardware.array), hardware.array);
}

}  // namespace

double weight_noise(const ArrayOptions& array) {
  const DeviceOptions device = device_at(array, array.device.age_s);
  constexpr std::size_t devices = 16384;
  const RandomStream random = RandomStream(0).fork("weight noise");
  const ConductanceStatistics set = sample_conductance(device, device.g_max_s, devices, random);
  const ConductanceStatistics reset = sample_conductance(device, 0, devices, random);
  return set.mean_s > reset.mean_s ? std::hypot(set.sd_s, reset.sd_s) / (set.mean_s - reset.mean_s)
                                   : 1;
}

ChipNoise measure_chip_noise(const HardwareOptions& given, const ModelOptions& model) {
  const HardwareOptions hardware = with_process(given);
  ChipNoise noise;
  if (hardware.design != DesignKind::pcm) return noise;
  if (hardware.encoder == Placement::crossbar) {
    noise.input_step = 1.0 / full_code(hardware.input_bits);
    noise.input_range = hardware.array.input_range;
    noise.projection =
        projection_noise(hardware.array, model.base == BaseKind::learned ? model.base_bits : 0);
  }
  if (hardware.search == Placement::crossbar) noise.search = search_noise(hardware, model);
  return noise;
}

}  // namespace hdxbar
