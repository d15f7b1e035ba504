#include "sim/core/pipeline.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace hdxbar::hw {

Stages Pipeline::add_stage(const std::string& ready) {
  if (signals_.size() == most_stages) throw std::length_error("a pipeline has too many stages");
  const bool traced = circuit_.tracer && !ready.empty();
  signals_.push_back(traced ? circuit_.tracer->add(ready, 1) : nullptr);
  if (traced) signals_.back()->value = 1;
  return Stages{1} << (signals_.size() - 1);
}

void Pipeline::enter(Stages stages) {
  taken_ |= stages;
  show();
}

void Pipeline::leave(Stages stages) {
  taken_ &= ~stages;
  freed_.notify(sc_core::SC_ZERO_TIME);
  show();
}

void Pipeline::show() {
  for (std::size_t stage = 0; circuit_.tracer && stage < signals_.size(); ++stage) {
    if (signals_[stage] == nullptr) continue;
    circuit_.tracer->book(signals_[stage], circuit_.now(), is_free(Stages{1} << stage) ? 1 : 0);
  }
}

Passage Timetable::pass(const Transaction& transaction, Cycle offered) {
  Cycle origin = offered;
  for (const Crossing& crossing : transaction.crossings) {
    for (Stages left = crossing.enters; left != 0; left &= left - 1) {
      origin = std::max(origin, free_at_[std::countr_zero(left)] - crossing.cycle);
    }
    for (Stages left = crossing.leaves; left != 0; left &= left - 1) {
      free_at_[std::countr_zero(left)] = origin + crossing.cycle;
    }
    if (&crossing == &transaction.crossings.front()) last_.entered = origin;
  }
  last_.ended = origin + transaction.cycle;
  return last_;
}

}  // namespace hdxbar::hw
