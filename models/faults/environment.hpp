// The radiation that a chip works in. The figures come from a file in configs/environments.
#pragma once

#include <cmath>
#include <string>

namespace hdxbar {

struct Environment {
  double flux = 0;  ///< Per square centimetre and hour.
  double altitude_m = 0;
  double cross_section_cm2 = 0;
  double rate = 0;  ///< Per bit and day.
  double mission_s = 10 * 365.25 * 86400;
  std::string source;
};

inline double upsets_per_bit_s(const Environment& environment) {
  // The air above, in g/cm^2, in the standard troposphere. Neutrons are attenuated by a factor of e
  // in 131.3 g/cm^2 (JESD89).
  const double depth = 1033.2 * std::pow(1 - 2.25577e-5 * environment.altitude_m, 5.25588);
  const double flux = environment.flux * std::exp((1033.2 - depth) / 131.3);
  return flux * environment.cross_section_cm2 / 3600 + environment.rate / 86400;
}

}  // namespace hdxbar
