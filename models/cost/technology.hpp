// Unit prices, each with its source. They come from a file in configs/technologies.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "models/cost/tally.hpp"

namespace hdxbar {

/// How well a figure is known, from best to worst; `user` is one that the user gave without saying.
enum class Provenance {
  simulated,  ///< It follows from the settings and the simulation.
  read,       ///< Seen in the named source.
  quoted,     ///< Through a secondary source.
  recalled,   ///< Unverified.
  assumed,    ///< Our own choice.
  user,
};
inline constexpr std::array provenance_names{"simulated", "read",    "quoted",
                                             "recalled",  "assumed", "user"};

struct Price {
  double value = 0;
  double node_m = 0;  ///< At which it was taken; 0 if it is not scaled.
  Provenance provenance = Provenance::assumed;
  std::string source;
};

/// Converters are priced at these resolutions.
inline constexpr std::array<std::size_t, 3> priced_converter_bits{6, 8, 10};

struct Technology {
  double node_m = 0;
  std::array<Price, item_names.size()> energy_j;  ///< By Item; a wire's is for one metre.
  std::array<Price, item_names.size()> area_m2;
  std::array<Price, priced_converter_bits.size()> converter_energy_j;
  std::array<Price, priced_converter_bits.size()> converter_area_m2;
  Price leakage_w;  ///< Of one square millimetre of CMOS.
  Price set_time_s;
  Price reset_time_s;
};

}  // namespace hdxbar
