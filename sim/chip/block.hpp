// A module that takes a batch, works on it, lets the time pass, and hands it on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/chip/unit.hpp"

namespace hdxbar {

/// The values of each block's `phase` signal.
enum class Phase : std::uint8_t {
  idle,
  scrub,
  load,
  drive,
  convert,
  sum,
  encode,
  sense,
  bundle,
  threshold,
  stall,
  handover,
  fetch,
  compare,
  branch,
  answer,
  check,
};
inline constexpr std::size_t phase_bits = 5;

class Intake : public virtual sc_core::sc_interface {
 public:
  /// The batch stays where it is until its last block has handed it back to the host.
  virtual void take(QueryBatch& batch) = 0;
};

/// Both timing levels call the same work(). At transaction level the cycles that it spends are
/// only booked to each query, and the batch goes on at once. At cycle level the block then steps
/// through them on the kernel's clock, and drives its signals.
class Block : public ChipUnit, public Intake {
 public:
  sc_core::sc_port<Intake> next{"next"};
  /// What the events that it causes cost, on average while it works on the present query.
  SharedSignal<double> power_w{"power_w"};

  void take(QueryBatch& batch) override;

 protected:
  Block(const sc_core::sc_module_name& name, Fabric& shared, Component component);

  /// Whether the block must wait until the query before has been answered.
  virtual bool starts_search() const { return false; }
  virtual void work(QueryBatch& batch) = 0;
  virtual void pass_on(QueryBatch& batch) { next->take(batch); }

  /// Books the cycles of a phase, and returns the first of them. Not for use on threads.
  Cycle spend(Query& query, Phase phase, Cycle cycles);

  /// Calls `job` for each active query, on threads.
  static void on_threads(QueryBatch& batch, const std::function<void(Query&)>& job);

  bool stepping() const { return fabric.timing == Timing::cycle; }
  /// Has a signal take a value at a cycle of the present query. Only for use while stepping.
  void show(Probe* probe, Cycle cycle, std::uint64_t value);
  /// The same for a hypervector: its bits if they fit the signal, or else their digest.
  void show(Probe* probe, Cycle cycle, std::span<const Word> bits);

 private:
  SC_HAS_PROCESS(Block);

  struct Change {
    Cycle cycle = 0;
    Probe* probe = nullptr;
    std::uint64_t value = 0;
    std::vector<Word> whole;
  };

  void run();
  bool enter_search();
  void show_upsets(const Query& query);
  bool begin();
  bool step();

  QueryBatch* batch_ = nullptr;
  bool begun_ = false;
  sc_core::sc_event taken_;

  Probe* valid_;
  Probe* phase_;
  Probe* upset_;
  std::vector<Change> changes_;
  std::size_t applied_ = 0;
  Cycle reached_ = 0;
  Cycle end_ = 0;
};

}  // namespace hdxbar
