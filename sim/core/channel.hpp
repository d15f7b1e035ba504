// A SystemC channel of typed messages, with time and back-pressure.
#pragma once

#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "sim/core/pipeline.hpp"

namespace hdxbar::hw {

/// A message is ready when its transaction's own time, as it stands when the message is put, has
/// come. What it points to stays valid until the transaction ends.
template <class T>
struct Message {
  Transaction* transaction = nullptr;
  T value{};
};

/// A batch at transaction level, and one message at cycle level.
template <class T>
using Messages = std::vector<Message<T>>;

template <class T>
class Sink : public virtual sc_core::sc_interface {
 public:
  /// Whether a message that is ready now would not have to wait.
  virtual bool is_clear() const = 0;
  /// Takes the messages over, and leaves `messages` empty.
  virtual void put(Messages<T>& messages) = 0;
};

/// Its default event tells of a delivery.
template <class T>
class Source : public virtual sc_core::sc_interface {
 public:
  /// Replaces `messages` by those that were delivered. Returns false if there are none.
  virtual bool take(Messages<T>& messages) = 0;
  /// Has `listener` called when a message is ready and its stage is not.
  virtual void on_stall(std::function<void()> listener) = 0;
};

template <class T>
using Input = sc_core::sc_port<Source<T>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
template <class T>
using Output = sc_core::sc_port<Sink<T>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// The stages that a channel's messages leave and enter.
struct Border {
  Stages leaves = 0;
  Stages enters = 0;
};

/// At transaction level a channel delivers at once. At cycle level it delivers each message in
/// turn, when the kernel reaches its cycle and the stages that it enters are free. Until then the
/// message keeps the stages that it leaves, and so holds up those behind it.
template <class T>
class Channel : public sc_core::sc_module, public Sink<T>, public Source<T> {
 public:
  Channel(const sc_core::sc_module_name& name, Circuit& circuit, Pipeline& pipeline, Border border)
      : sc_module(name), circuit_(circuit), pipeline_(pipeline), border_(border) {
    SC_METHOD(deliver);
    sensitive << due_;
    if (border.enters != 0) sensitive << pipeline.freed();
    dont_initialize();
  }

  bool is_clear() const override { return waiting_.empty() && pipeline_.is_free(border_.enters); }

  void put(Messages<T>& messages) override {
    if (messages.empty()) return;
    if (border_.leaves != 0 || border_.enters != 0) {
      for (const auto& [transaction, value] : messages) {
        transaction->crossings.push_back({transaction->cycle, border_.leaves, border_.enters});
      }
    }
    if (circuit_.at_cycle_level()) {
      waiting_.insert(waiting_.end(), messages.begin(), messages.end());
      deliver();
    } else {
      delivered_.insert(delivered_.end(), messages.begin(), messages.end());
      arrived_.notify(sc_core::SC_ZERO_TIME);
    }
    messages.clear();
  }

  bool take(Messages<T>& messages) override {
    messages.clear();
    messages.swap(delivered_);
    if (!waiting_.empty()) deliver();
    return !messages.empty();
  }

  void on_stall(std::function<void()> listener) override { stalled_ = std::move(listener); }
  const sc_core::sc_event& default_event() const override { return arrived_; }

 private:
  SC_HAS_PROCESS(Channel);

  void deliver() {
    if (waiting_.empty() || !delivered_.empty()) return;
    Transaction& transaction = *waiting_.front().transaction;
    const Cycle now = circuit_.now();
    if (const Cycle ready = transaction.origin + transaction.cycle; ready > now) {
      due_.notify(circuit_.time_of(ready - now));
    } else if (!pipeline_.is_free(border_.enters)) {
      if (stalled_) stalled_();
    } else {
      transaction.origin = now - transaction.cycle;
      if (border_.leaves != 0) pipeline_.leave(border_.leaves);
      if (border_.enters != 0) pipeline_.enter(border_.enters);
      delivered_.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
      arrived_.notify(sc_core::SC_ZERO_TIME);
    }
  }

  Circuit& circuit_;
  Pipeline& pipeline_;
  Border border_;
  std::deque<Message<T>> waiting_;
  Messages<T> delivered_;
  std::function<void()> stalled_;
  sc_core::sc_event due_;
  sc_core::sc_event arrived_;
};

}  // namespace hdxbar::hw
