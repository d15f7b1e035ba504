// The two-stage pipeline that the cycle level steps through, as a recurrence.
#pragma once

#include <algorithm>

#include "sim/chip/query.hpp"

namespace hdxbar {

class Pipeline {
 public:
  struct Passage {
    Cycle sent_at = 0;
    Cycle answered_at = 0;
  };

  /// The host leaves `gap` cycles from one query to the next, but lets no empty chip wait: idle
  /// time changes no latency.
  Pipeline(bool overlaps, Cycle gap) : overlaps_(overlaps), gap_(gap) {}

  /// The times of the next query, whose own cycles are known.
  Passage pass(const Query& query) {
    sent_at_ = overlaps_ ? std::max(encoding_free_, std::min(sent_at_ + gap_, search_free_))
                         : search_free_;
    const Cycle stall = std::max(Cycle{0}, search_free_ - (sent_at_ + query.encoded_at));
    encoding_free_ = sent_at_ + stall + query.handed_over;
    search_free_ = sent_at_ + stall + query.cycle;
    return {sent_at_, search_free_};
  }

  /// Has the next query wait until all before it are answered.
  void drain() { encoding_free_ = search_free_; }

  Cycle last_answer() const { return search_free_; }

 private:
  bool overlaps_;
  Cycle gap_;
  Cycle sent_at_ = 0;
  Cycle encoding_free_ = 0;
  Cycle search_free_ = 0;
};

}  // namespace hdxbar
