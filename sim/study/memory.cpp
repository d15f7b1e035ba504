#include "sim/study/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "hdc/encoders/encoder.hpp"
#include "hdc/error.hpp"

namespace hdxbar {
namespace {

double allowed_bytes() {
  double allowed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0) {
    allowed = std::min(allowed, static_cast<double>(address_space.rlim_cur));
  }
  double group = 0;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> group) allowed = std::min(allowed, group);
  return allowed;
}

/// In bytes for each dimension.
double needed_per_dimension(const Dataset& data, const Settings& settings) {
  const HardwareOptions& hardware = settings.hardware;
  const ArrayOptions& array = hardware.array;
  const auto classes = static_cast<double>(data.schema.classes.size());
  auto samples = static_cast<double>(data.train.size() + data.test.size());
  for (const std::string& text : data.train.texts)
    samples += static_cast<double>(text.size()) / static_cast<double>(settings.hdc.piece_length);

  // A cell has its target and its conductance in 16 bits each, and so has its variance.
  const double cell =
      4 + (array.device.read_noise == ReadNoise::per_read ? 2 : 0) + (resists(array) ? 8 : 0);
  const bool projects =
      resolve_encoder(settings.hdc.encoder, data.schema.kind) == EncoderKind::cosine;
  const double item = (projects ? 2 : 0) + (hardware.encoder == Placement::crossbar ? cell : 0);
  const double copies = hardware.storage.cells == Cells::bit_sliced
                            ? static_cast<double>(hardware.storage.slices)
                            : 1;
  // Training keeps several sets of class vectors as floats, and calibration some 300 queries.
  return samples / 8 + static_cast<double>(data.train.features.columns()) * item +
         classes * (16 + copies * cell) + copies * 600;
}

}  // namespace

void check_memory(const Dataset& data, std::size_t dimensions, const Settings& settings) {
  const double needed = needed_per_dimension(data, settings) * static_cast<double>(dimensions);
  if (needed <= allowed_bytes()) return;
  throw InputError(
      fmt::format("{} samples of {} classes at {} dimensions need about {:.3g} GB, and this "
                  "process may use {:.3g} GB; lower hdc.dimensions",
                  data.train.size() + data.test.size(), data.schema.classes.size(), dimensions,
                  needed / 1e9, allowed_bytes() / 1e9));
}

}  // namespace hdxbar
