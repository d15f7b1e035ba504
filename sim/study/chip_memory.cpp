#include "sim/study/chip_memory.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hdc/parallel.hpp"
#include "models/array/cells.hpp"
#include "models/limits.hpp"

namespace hdxbar {
namespace {

constexpr auto panel_width = static_cast<double>(panel_columns);
constexpr double code_bytes = sizeof(std::int16_t);
constexpr double real_bytes = sizeof(float);

struct ArraySize {
  double rows = 0;
  double columns = 0;  ///< With the padding of the last panel.
  double row_tiles = 0;

  double cells() const { return rows * columns; }
};

ArraySize array_size(double rows, double columns, double copies, const ArrayOptions& array) {
  return {rows * copies, std::ceil(columns / panel_width) * panel_width,
          std::ceil(rows / static_cast<double>(array.tile_rows)) * copies};
}

bool has_per_read_noise(const ArrayOptions& array) {
  return array.device.read_noise == ReadNoise::per_read;
}

/// Whether the gains date from an earlier age, at which the whole array is then drawn as well.
bool calibrates_earlier(const ArrayOptions& array) {
  const double age_s = age_since_writing(array, array.device.age_s);
  return array.compensation != Compensation::none &&
         std::fmod(age_s * (1 + 1e-12), array.calibration_interval_s) >
             1e-3 * (age_s + array.device.first_read_s);
}

/// The bytes of the arrays, by what they grow with.
struct ArrayBytes {
  double cells = 0;
  double tiles = 0;
  double noise = 0;
  double wires = 0;

  double total() const { return cells + tiles + noise + wires; }
};

/// The two stages, each with what it holds besides the targets.
struct ChipBytes {
  double targets = 0;
  ArrayBytes planning;
  ArrayBytes running;
};

void add_crossbar(ChipBytes& bytes, const ArraySize& size, double batch,
                  const ArrayOptions& array) {
  const double input_bytes = size.rows * code_bytes;
  const double total_bytes = size.columns * real_bytes;
  bytes.targets += size.cells() * code_bytes + size.row_tiles * sizeof(RowTile) +
                   static_cast<double>(array.calibration_reads) * input_bytes;

  // The converters' range comes from the tile sums of four columns for each calibration sample.
  constexpr auto samples = static_cast<double>(most_calibration_samples);
  const ArrayBytes planning{.cells = samples * input_bytes,
                            .tiles = samples * 4 * size.row_tiles * real_bytes};
  if (planning.total() > bytes.planning.total()) bytes.planning = planning;

  ArrayBytes& running = bytes.running;
  const double draws = calibrates_earlier(array) ? 2 : 1;
  running.cells += draws * size.cells() * code_bytes + batch * (input_bytes + total_bytes);
  running.tiles += draws * size.row_tiles * 2 * total_bytes;  // A gain and an offset.
  if (resists(array)) {
    // Each thread holds the two devices of the cells in one column of tiles, and their noise.
    const auto width =
        static_cast<double>(std::lcm(array.tile_columns, panel_columns) * thread_count());
    running.wires = std::max(running.wires, size.rows * std::min(size.columns, width) *
                                                (has_per_read_noise(array) ? 4 : 2) * real_bytes);
  }
  if (has_per_read_noise(array)) {
    running.noise += draws * size.cells() * code_bytes + batch * input_bytes;
  }
  // A thread draws the noise of 32 reads of one panel at once.
  const double tasks = std::min(static_cast<double>(thread_count()),
                                size.columns / panel_width * std::ceil(batch / 32));
  const bool noisy = array.adc.noise_lsb > 0 || array.adc.lost_bits > 0 || array.thermal_noise;
  const double noises = (has_per_read_noise(array) ? 1 : 0) + (noisy ? 1 : 0);
  running.tiles += tasks * noises * 32 * size.row_tiles * panel_width * real_bytes;
}

/// The share of a binary array's cells that lie within 7 deviations of the sensing threshold.
double share_in_doubt(const HardwareOptions& options) {
  if (!has_per_read_noise(options.array) && options.sense.noise == 0) return 0;
  const auto drawn = [&](double target, ReadNoise noise) {
    DeviceOptions device = options.array.device;
    device.age_s = age_since_writing(options.array, device.age_s);
    device.read_noise = noise;
    const auto [mean_s, sd_s] =
        sample_conductance(device, target * device.g_max_s, 1024, RandomStream(0));
    return std::pair(mean_s / device.g_max_s, std::pow(sd_s / device.g_max_s, 2));
  };
  double share = 0;
  for (const double target : {0.0, 1.0}) {
    const auto [mean, still] = drawn(target, ReadNoise::off);
    double variance = std::pow(options.sense.noise, 2);
    if (has_per_read_noise(options.array)) {
      variance += std::max(0.0, drawn(target, ReadNoise::frozen).second - still);
    }
    if (std::pow(mean - threshold_of(options.sense, options.array.device), 2) < 49 * variance)
      share += 0.5;
  }
  return share;
}

void add_sensed_array(ChipBytes& bytes, const ArraySize& size, const HardwareOptions& options) {
  constexpr double doubt_bytes = 20;  // A column and a hazard, in lists that have grown.
  bytes.targets += size.cells() * code_bytes;
  bytes.running.tiles += size.row_tiles * size.columns * real_bytes;
  bytes.running.noise += size.cells() * share_in_doubt(options) * doubt_bytes;
  if (resists(options.array)) {
    bytes.running.wires += size.cells() * (has_per_read_noise(options.array) ? 3 : 1) * real_bytes;
  }
}

}  // namespace

std::vector<MemoryPart> chip_memory(const TaskSize& task, double queries,
                                    const HardwareOptions& given) {
  const HardwareOptions options = with_process(given);
  const ArrayOptions& array = options.array;
  const double batch =
      std::min(queries, std::clamp(1.5e6 / std::max(task.dimensions, task.vectors), 32.0, 512.0));
  ChipBytes bytes;
  if (options.encoder == Placement::crossbar && task.items > 0) {
    const ArraySize items = array_size(task.items, task.dimensions, 1, array);
    if (task.encoder == EncoderKind::cosine) {
      add_crossbar(bytes, items, batch, array);
    } else {
      add_sensed_array(bytes, items, options);
    }
  }
  if (options.search == Placement::crossbar) {
    const StorageOptions& storage = options.storage;
    auto copies = static_cast<double>(storage.cells == Cells::bit_sliced ? storage.slices : 1);
    if (!storage.differential) copies = 2;
    add_crossbar(bytes, array_size(task.dimensions, task.vectors, copies, array), batch, array);
  }
  const ArrayBytes& peak =
      bytes.planning.total() > bytes.running.total() ? bytes.planning : bytes.running;
  return {{bytes.targets + peak.cells, "the cells of a chip", "lower hdc.dimensions"},
          {peak.tiles, "the tiles of a chip", "raise array.rows, or lower hdc.dimensions"},
          {peak.noise, "the noise of each read",
           "lower hdc.dimensions, or do without sense.noise and device.read_noise = per-read"},
          {peak.wires, "the wires of a chip",
           "lower hdc.dimensions, or set array.row_resistance and array.column_resistance to 0"}};
}

}  // namespace hdxbar
