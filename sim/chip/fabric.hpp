// What the modules of one chip share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "hdc/random.hpp"
#include "models/cost/prices.hpp"
#include "sim/chip/kernel.hpp"
#include "sim/chip/plan.hpp"
#include "sim/chip/record.hpp"

namespace hdxbar {

template <class T>
using SharedSignal = sc_core::sc_signal<T, sc_core::SC_UNCHECKED_WRITERS>;

/// A signal that is driven at cycle level and appears in waveforms.
struct Probe {
  Probe(const std::string& own_name, std::size_t bits) : signal(own_name.c_str()), width(bits) {}

  SharedSignal<sc_dt::uint64> signal;
  std::size_t width;
  /// False for a register whose passing values the vector kernels never form.
  bool driven = true;
  /// A wide vector in full, if that is asked for. The signal then carries its digest as ever.
  std::optional<sc_dt::sc_bv_base> whole;
};

/// One of the two stages of the pipeline, which holds one batch at a time.
class Stage {
 public:
  explicit Stage(const char* name) : ready(name, true) {}

  bool is_free() const { return free_; }
  const sc_core::sc_event& freed() const { return freed_; }

  void occupy() {
    free_ = false;
    ready.write(false);
  }
  void release() {
    free_ = true;
    ready.write(true);
    freed_.notify(sc_core::SC_ZERO_TIME);
  }

  SharedSignal<bool> ready;

 private:
  bool free_ = true;
  sc_core::sc_event freed_;
};

struct TraceOptions {
  bool on = false;
  bool whole_vectors = false;
};

struct Fabric {
  const ChipPlan& plan;
  RandomStream random;
  Timing timing;
  TraceOptions trace;

  sc_core::sc_time clock{plan.clock_s(), sc_core::SC_SEC};
  Stage encoding{"input_ready"};
  Stage searching{"search_ready"};
  ChipRecord record;
  std::optional<PriceList> prices;  ///< Set once every module has declared its parts.
  /// The exception that ended a process, since the kernel does not keep its type.
  std::exception_ptr failure = nullptr;

  sc_core::sc_time time_of(Cycle cycles) const {
    return sc_core::sc_time::from_value(clock.value() * cycles);
  }
  Cycle now() const { return static_cast<Cycle>(sc_core::sc_time_stamp().value() / clock.value()); }

  template <class Step>
  void guard(const Step& step) {
    try {
      step();
    } catch (...) {
      failure = std::current_exception();
      throw;
    }
  }
};

}  // namespace hdxbar
