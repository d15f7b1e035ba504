// The test bench of a study: it sends queries and writes to the chip, and times them.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "models/faults/exposure.hpp"
#include "sim/chip/chip.hpp"
#include "sim/chip/simulate.hpp"

namespace hdxbar::hw {

/// The transactions that a job has in flight: a batch, or at cycle level a few.
std::size_t slots_for(const ChipPlan& plan, const ChipJob& job);

/// It leaves the gap that chip.query_rate asks for between two queries, but lets no empty chip
/// wait: idle time changes no latency. Queries whose parity check failed are sent again once all
/// others are answered, twice at most.
class Host : public sc_core::sc_module {
 public:
  Host(const sc_core::sc_module_name& name, Chip& chip, const ChipJob& job);

  /// The run, once the kernel has stopped.
  ChipRun finish();

 private:
  SC_HAS_PROCESS(Host);

  struct Retry {
    std::size_t request = 0;
    Upsets before;
  };

  struct Flight {
    Transaction transaction;
    std::size_t request = 0;
    bool drains = false;  ///< Whether it had to wait for an empty chip.
    bool writes = false;
    bool done = false;
    Passage on_kernel;
    Reply reply;
  };

  void run();
  void collect();
  void dispatch();
  std::size_t until_writing(std::size_t most) const;
  Flight& launch();
  void send_queries(std::size_t count);
  void send_write(const ChipWrite& write);
  Passage time(const Flight& flight);
  void record(const Flight& flight, Passage passage);
  std::size_t round_size() const { return attempt_ == 0 ? job_.requests.size() : round_.size(); }
  std::size_t in_flight() const { return launched_ - retired_; }

  Chip& chip_;
  Circuit& circuit_;
  const ChipJob& job_;
  Exposure exposure_;
  Cycle gap_;

  std::vector<Flight> flights_;  ///< By slot, which they take in turn.
  std::size_t launched_ = 0;
  std::size_t retired_ = 0;
  Cycle last_launch_ = 0;
  sc_core::sc_event gap_over_;
  Messages<Request> requests_;
  Messages<Reply> replies_;

  std::size_t landed_ = 0;
  std::size_t written_ = 0;
  ColumnValues writing_;
  std::map<std::size_t, std::size_t> column_writes_;
  std::size_t attempt_ = 0;
  std::size_t sent_ = 0;  ///< In this round of attempts.
  std::vector<Retry> round_;
  std::vector<Retry> next_round_;
  bool finished_ = false;

  Timetable paced_;
  Timetable flat_out_;  ///< Without the gap, which gives the throughput.
  Cycle first_answer_ = 0;
  Cycle last_answer_ = 0;
  /// Counts of queries. The time between their n-th changes is the latency of the n-th query.
  TracedSignal* accepted_ = nullptr;
  TracedSignal* answered_ = nullptr;
  std::uint64_t queries_sent_ = 0;
  std::uint64_t queries_answered_ = 0;
  ChipRun run_;
};

}  // namespace hdxbar::hw
