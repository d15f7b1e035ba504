// The rule of a pipeline: a transaction enters a stage when it is ready and the one before it has
// left. At cycle level the channels obey the rule as the kernel runs. At transaction level a whole
// batch is in flight at once, so the same rule is applied to its crossings afterwards.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "sim/core/circuit.hpp"

namespace hdxbar::hw {

inline constexpr std::size_t most_stages = 8;

/// Which stages are taken, at cycle level.
class Pipeline {
 public:
  explicit Pipeline(Circuit& circuit) : circuit_(circuit) {}

  /// A new stage, whose signal `ready` is high while it is free. An empty name gives it no signal.
  Stages add_stage(const std::string& ready);
  Stages all() const { return (Stages{1} << signals_.size()) - 1; }

  bool is_free(Stages stages) const { return (taken_ & stages) == 0; }
  const sc_core::sc_event& freed() const { return freed_; }
  void enter(Stages stages);
  void leave(Stages stages);

 private:
  void show();

  Circuit& circuit_;
  Stages taken_ = 0;
  std::vector<TracedSignal*> signals_;
  sc_core::sc_event freed_;
};

/// When a transaction entered its first stage, and when it ended.
struct Passage {
  Cycle entered = 0;
  Cycle ended = 0;
};

/// The times that finished transactions would have had on the kernel's clock.
class Timetable {
 public:
  /// The next transaction, which is offered from the cycle `offered` on.
  Passage pass(const Transaction& transaction, Cycle offered);
  /// Of the transaction that passed last.
  const Passage& last() const { return last_; }

 private:
  std::array<Cycle, most_stages> free_at_{};
  Passage last_;
};

}  // namespace hdxbar::hw
