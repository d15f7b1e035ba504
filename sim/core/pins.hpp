// The adapter between messages and pins. It lets a clocked module, such as a Verilated one, do the
// work of a block.
//
// A message is a run of beats on a stream. A beat passes at a rising edge of the clock while
// `valid` and `ready` are both high, and `last` marks the end of the message. The adapter changes
// its outputs at falling edges. It offers a message's first beat in the cycle in which the message
// arrives, and it takes every beat at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/core/circuit.hpp"

namespace hdxbar::hw {

/// Verilator gives a port of 2 to 32 bits this type.
using Wire = sc_core::sc_signal<std::uint32_t>;

struct Stream {
  Stream(const std::string& name, std::size_t fields);

  sc_core::sc_signal<bool> valid;
  sc_core::sc_signal<bool> ready;
  sc_core::sc_signal<bool> last;
  sc_core::sc_vector<Wire> data;
};

/// A value for each field of a stream.
using Beat = std::vector<std::uint32_t>;

/// Works on one message at a time, and needs the cycle level.
class PinAdapter : public sc_core::sc_module {
 public:
  /// `spend` books one cycle of the transaction.
  PinAdapter(const sc_core::sc_module_name& name, Circuit& circuit,
             std::function<void(Transaction&)> spend);

  /// Runs freely, with a rising edge at the start of each cycle.
  sc_core::sc_clock clock;
  /// High at the first rising edge alone.
  sc_core::sc_signal<bool> reset{"reset", true};

  /// Has `take` called with each beat that the module sends on `stream`, at the edge at which it
  /// passes, and told whether it is the last. A last beat ends the work on the transaction.
  void listen(Stream& stream, std::function<void(Transaction&, const Beat&, bool)> take);
  /// Sends a message to the module, and has the transaction wait for its answer.
  void send(Transaction& transaction, Stream& stream, std::vector<Beat> beats);

  /// The transaction that the module is working on, if any.
  Transaction* transaction() const { return transaction_; }

 private:
  SC_HAS_PROCESS(PinAdapter);

  struct Listener {
    Stream* stream;
    std::function<void(Transaction&, const Beat&, bool)> take;
  };

  void drive();
  void sample();

  Circuit& circuit_;
  std::function<void(Transaction&)> spend_;
  std::vector<Listener> listeners_;

  Transaction* transaction_ = nullptr;
  Cycle waited_ = 0;
  Stream* sending_ = nullptr;
  Stream* driven_ = nullptr;  ///< Whose `valid` is high.
  std::vector<Beat> beats_;
  std::size_t sent_ = 0;
};

}  // namespace hdxbar::hw
