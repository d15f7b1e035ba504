#include "sim/core/pins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hdc/error.hpp"

namespace hdxbar::hw {

Stream::Stream(const std::string& name, std::size_t fields)
    : valid((name + "_valid").c_str()),
      ready((name + "_ready").c_str()),
      last((name + "_last").c_str()),
      data((name + "_data").c_str(), fields) {}

PinAdapter::PinAdapter(const sc_core::sc_module_name& name, Circuit& circuit,
                       std::function<void(Transaction&)> spend)
    : sc_module(name), clock("clock", circuit.clock), circuit_(circuit), spend_(std::move(spend)) {
  require(circuit.at_cycle_level(), fmt::format("{} has pins, which need run.timing = cycle",
                                                get_parent_object()->basename()));
  SC_METHOD(drive);
  sensitive << clock.negedge_event();
  dont_initialize();
  SC_METHOD(sample);
  sensitive << clock.posedge_event();
  dont_initialize();
}

void PinAdapter::listen(Stream& stream, std::function<void(Transaction&, const Beat&, bool)> take) {
  listeners_.push_back({&stream, std::move(take)});
}

void PinAdapter::send(Transaction& transaction, Stream& stream, std::vector<Beat> beats) {
  transaction_ = &transaction;
  waited_ = 0;
  sending_ = &stream;
  beats_ = std::move(beats);
  sent_ = 0;
}

void PinAdapter::drive() {
  circuit_.guard([this] {
    constexpr Cycle patience = 1'000'000;
    reset.write(false);
    for (const Listener& listener : listeners_) listener.stream->ready.write(true);
    if (driven_ != nullptr) std::exchange(driven_, nullptr)->valid.write(false);
    if (transaction_ == nullptr || transaction_->origin + transaction_->cycle > circuit_.now())
      return;
    if (++waited_ > patience + std::ssize(beats_)) {
      throw InputError(fmt::format("the module on the pins of {} has not answered in {} cycles",
                                   get_parent_object()->basename(), patience));
    }
    spend_(*transaction_);
    if (sent_ == beats_.size()) return;
    driven_ = sending_;
    driven_->valid.write(true);
    driven_->last.write(sent_ + 1 == beats_.size());
    for (std::size_t field = 0; field < driven_->data.size(); ++field) {
      driven_->data[field].write(beats_[sent_][field]);
    }
  });
}

void PinAdapter::sample() {
  circuit_.guard([this] {
    if (driven_ != nullptr && driven_->ready.read()) ++sent_;
    for (const auto& [stream, take] : listeners_) {
      if (transaction_ == nullptr || !stream->valid.read() || !stream->ready.read()) continue;
      Beat beat(stream->data.size());
      std::ranges::transform(stream->data, beat.begin(), &Wire::read);
      const bool last = stream->last.read();
      take(last ? *std::exchange(transaction_, nullptr) : *transaction_, beat, last);
    }
  });
}

}  // namespace hdxbar::hw
