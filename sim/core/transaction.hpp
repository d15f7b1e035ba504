// One query, or one write, on its way through a chip. Its data is in registers and messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/faults/upsets.hpp"
#include "sim/core/record.hpp"

namespace hdxbar::hw {

/// Stages of a pipeline, with bit i for stage i. A stage holds one transaction at a time.
using Stages = std::uint32_t;

/// The passage through a channel that lies on the border of a stage.
struct Crossing {
  Cycle cycle = 0;
  Stages leaves = 0;
  Stages enters = 0;
};

struct Transaction {
  void start(std::uint64_t own_number, Upsets own_upsets) {
    number = own_number;
    upsets = std::move(own_upsets);
    cycle = origin = 0;
    ending = Ending::answered;
    crossings.clear();
    crossings.reserve(4);
  }

  /// Lets its time run on, and the upsets of that time fall.
  void advance(Cycle cycles) { upsets.advance(cycle += cycles); }

  bool failed() const { return ending != Ending::answered; }
  /// How it has ended, for the host. An error that a code could not correct leaves no answer.
  Ending outcome() const { return upsets.uncorrectable ? Ending::error : ending; }

  /// Differs among the transactions in flight. Registers keep a value for each slot.
  std::size_t slot = 0;
  std::uint64_t number = 0;  ///< Addresses its noise.
  Upsets upsets;
  /// Its own time, which stands still while it waits for another transaction. Upsets and registers
  /// count in this time.
  Cycle cycle = 0;
  Cycle origin = 0;  ///< At cycle level, the kernel's cycle less `cycle`.
  Ending ending = Ending::answered;
  std::vector<Crossing> crossings;
};

/// A value for each transaction in flight. Threads may use those of different transactions at once.
template <class T>
class PerTransaction {
 public:
  explicit PerTransaction(std::size_t slots) : values_(slots) {}

  T& operator[](const Transaction& transaction) { return values_[transaction.slot]; }
  const T& operator[](const Transaction& transaction) const { return values_[transaction.slot]; }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  std::vector<T> values_;
};

}  // namespace hdxbar::hw
