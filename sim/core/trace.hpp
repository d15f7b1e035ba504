// The signals of a waveform. Modules work ahead of the kernel, so they book each change for its
// cycle, and the tracer makes it when that cycle comes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "hdc/matrix.hpp"
#include "models/faults/state.hpp"
#include "sim/core/kernel.hpp"

namespace hdxbar::hw {

struct TracedSignal {
  std::string name;
  std::size_t width = 0;  ///< 0 for a power in watts.
  sc_dt::uint64 value = 0;
  double power_w = 0;
  std::optional<sc_dt::sc_bv_base> whole;  ///< A wide vector in full, if that is asked for.
};

class Tracer : public sc_core::sc_module {
 public:
  /// Vectors of more than 64 bits are shown as their CRC-32 unless `whole_vectors` is set.
  Tracer(const sc_core::sc_module_name& name, const sc_core::sc_time& clock, bool whole_vectors);

  TracedSignal* add(std::string name, std::size_t width);
  TracedSignal* add_vector(std::string name, std::size_t bits);

  // Of several changes to a signal in one cycle of the kernel, the one that was booked last holds.
  void book(TracedSignal* signal, Cycle cycle, std::uint64_t value);
  void book(TracedSignal* signal, Cycle cycle, std::span<const Word> bits, std::size_t count);
  void book_power(TracedSignal* signal, Cycle cycle, double power_w);

  const std::deque<TracedSignal>& signals() const { return signals_; }
  /// The sum of all powers and of `base_w`.
  const double& total_w() const { return total_w_; }
  double base_w = 0;

 private:
  SC_HAS_PROCESS(Tracer);

  void at(Cycle cycle, std::function<void()> change);
  void apply();

  sc_core::sc_time clock_;
  bool whole_vectors_;
  std::deque<TracedSignal> signals_;
  std::multimap<sc_core::sc_time, std::function<void()>> changes_;
  sc_core::sc_event due_;
  double total_w_ = 0;
};

}  // namespace hdxbar::hw
