// Everything that describes a chip, apart from the model that it holds.
#pragma once

#include <cstddef>

#include "models/array/mapping.hpp"
#include "models/array/options.hpp"
#include "models/array/sensing.hpp"
#include "models/cost/technology.hpp"
#include "models/faults/options.hpp"

namespace hdxbar {

enum class Placement { crossbar, software };

struct HardwareOptions {
  Placement encoder = Placement::crossbar;
  Placement search = Placement::crossbar;
  double clock_s = 2e-9;
  bool pipelined = true;
  std::size_t bus_bits = 64;
  std::size_t lanes = 256;
  std::size_t input_bits = 8;
  std::size_t counter_bits = 16;
  double query_rate_hz = 0;  ///< 0 for as many as the chip can take.

  StorageOptions storage;
  ArrayOptions array;
  SenseOptions sense;
  FaultOptions faults;
  HardeningOptions hardening;
  Technology technology;
};

}  // namespace hdxbar
