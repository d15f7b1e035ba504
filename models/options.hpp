// Everything that describes a chip, apart from the model that it holds.
#pragma once

#include <array>
#include <cstddef>

#include "models/array/mapping.hpp"
#include "models/array/options.hpp"
#include "models/array/sensing.hpp"
#include "models/cost/technology.hpp"
#include "models/faults/options.hpp"
#include "models/faults/rates.hpp"
#include "models/faults/state.hpp"

namespace hdxbar {

enum class Placement { crossbar, software };

enum class DesignKind { pcm, digital };
inline constexpr std::array design_names{"pcm", "digital"};

/// Whether queries pass through a chip in batches, or one by one on the kernel's clock.
enum class Timing { transaction, cycle };

/// The choices of the digital chip. It makes each by itself where this has 0.
struct DigitalOptions {
  std::size_t lanes = 0;
  std::size_t weight_bits = 0;
  /// The noise that its factorizer adds to a similarity, in deviations of a chance similarity.
  double dither = 0.22;
};

struct HardwareOptions {
  DesignKind design = DesignKind::pcm;
  Placement encoder = Placement::crossbar;
  Placement search = Placement::crossbar;
  double clock_s = 2e-9;
  bool pipelined = true;
  std::size_t bus_bits = 64;
  std::size_t lanes = 256;
  std::size_t input_bits = 8;
  std::size_t counter_bits = 16;
  double query_rate_hz = 0;  ///< 0 for as many as the chip can take.
  bool power_gating = false;

  StorageOptions storage;
  ArrayOptions array{.adc = {.lost_bits = 0.5},
                     .thermal_noise = true,
                     .row_resistance_ohm = unspecified,
                     .column_resistance_ohm = unspecified};
  SenseOptions sense;
  DigitalOptions digital;
  FaultOptions faults;
  HardeningOptions hardening;
  StoreOptions stores;
  Technology technology;
};

/// The clock period, rounded to whole picoseconds.
double clock_period_s(const HardwareOptions& options);
/// The whole cycles that cover a time; at least one.
Cycle cycles_for(const HardwareOptions& options, double time_s);
/// The cycles that the host's bus takes for so many bits.
Cycle bus_cycles(const HardwareOptions& options, std::size_t bits);

/// In seconds.
UpkeepIntervals upkeep_intervals(const HardwareOptions& options);
/// As multiples of an SRAM bit's.
UpsetRates relative_upset_rates(const HardwareOptions& options);

}  // namespace hdxbar
