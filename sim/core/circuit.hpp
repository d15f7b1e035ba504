// What the modules of one chip share: the clock, the record, and the stages of the pipeline.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "hdc/random.hpp"
#include "models/cost/prices.hpp"
#include "sim/core/kernel.hpp"
#include "sim/core/record.hpp"
#include "sim/core/trace.hpp"
#include "sim/core/transaction.hpp"

namespace hdxbar::hw {

class ControlRegister;
class Storage;

struct CircuitOptions {
  Timing timing = Timing::transaction;
  std::size_t slots = 4;  ///< The most transactions in flight.
  bool traced = false;    ///< This needs the cycle level.
  bool whole_vectors = false;
};

class Circuit {
 public:
  /// The hardware options must outlive the circuit.
  Circuit(const HardwareOptions& hardware_options, const RandomStream& chip,
          CircuitOptions options);

  bool at_cycle_level() const { return timing == Timing::cycle; }
  sc_core::sc_time time_of(Cycle cycles) const {
    return sc_core::sc_time::from_value(clock.value() * cycles);
  }
  /// The kernel's cycle. It stays at 0 at transaction level.
  Cycle now() const { return static_cast<Cycle>(sc_core::sc_time_stamp().value() / clock.value()); }

  /// The cycles after which a halted block is reset. Without a watchdog they are only a few, for
  /// the simulation to go on, and the upset then halts every later query too.
  Cycle watchdog_cycles() const;

  /// Call it once every module has declared its parts.
  void set_prices();
  const PriceList& prices() const { return *prices_; }
  /// The record, with every access to a register so far counted in it.
  const ChipRecord& settled_record();
  /// Of all transactions so far, without upkeep and leakage.
  double energy_j() { return prices_->query_energy_j(settled_record().events); }

  /// Runs a step of a process. The kernel does not keep the type of an exception, so this does.
  template <class Step>
  void guard(const Step& step) {
    try {
      step();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }
  /// Runs the kernel until it pauses or runs dry, and throws what a guarded step threw.
  void simulate();

  const HardwareOptions& hardware;
  const RandomStream random;
  const Timing timing;
  const std::size_t slots;
  const sc_core::sc_time clock;

  ChipRecord record;
  std::optional<Tracer> tracer;
  std::vector<Storage*> storage;
  std::vector<const ControlRegister*> controls;
  /// A block calls it now and then in a long loop, so that the host can show progress, or stop.
  std::function<void()> heartbeat = [] {};
  std::size_t building_stage = 0;  ///< To which a new module belongs.

 private:
  std::optional<PriceList> prices_;
  std::exception_ptr failure_ = nullptr;
};

}  // namespace hdxbar::hw
