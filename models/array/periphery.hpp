// The analog circuits around an array, sized from what they must carry: the pulses on its rows,
// and the amplifier and the integrator of each column.
#pragma once

#include <cstddef>

#include "models/array/layout.hpp"

namespace hdxbar {

struct ArrayPlan;

struct ReadCircuit {
  /// Pulses that follow each other in one read: its phases, times the bits of a serial input.
  std::size_t pulses = 1;
  std::size_t phases = 1;
  bool serial = false;
  double pulse_s = 0;  ///< Of a full-scale input, or of one bit of a serial one.
  /// That a column's amplifier takes from the supply in one read.
  double bias_charge_c = 0;
  double noise_lsb = 0;   ///< Of a conversion, from all sources but the devices' own fluctuations.
  double offset_lsb = 0;  ///< The standard deviation between converters.

  double drive_time_s() const { return static_cast<double>(pulses) * pulse_s; }
};

/// For a plan whose converters have their range.
ReadCircuit size_read_circuit(const ArrayPlan& plan, const ArrayOptions& options);

/// The pulse of the input code `full_input`: array.read_time, unless its steps would be too short.
double pulse_time_s(const ArrayOptions& options, int full_input);

/// The column's current is mirrored down onto a capacitor. Over half the supply, that takes as many
/// electrons as keep their shot noise below the converter's rounding.
double integrator_capacitance_f(const AdcOptions& adc, double supply_v);

/// Of all the devices in one column of a tile.
double column_capacitance_f(const ArrayLayout& layout, const ArrayOptions& options);

/// The variance, in coulombs squared, that heat and the grain of charge give to what a conductance
/// passes in `time_s`, while `charge_c` flows.
double charge_variance(double conductance_s, double charge_c, double time_s, double temperature_k);

}  // namespace hdxbar
