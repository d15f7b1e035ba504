// The test bench of a study: it sends queries to the chip, and times them.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <vector>

#include "models/faults/exposure.hpp"
#include "sim/chip/chip.hpp"
#include "sim/chip/pipeline.hpp"
#include "sim/chip/simulate.hpp"

namespace hdxbar {

/// Queries whose parity check failed are sent again once all others are answered, twice at most.
class Host : public sc_core::sc_module, public Intake {
 public:
  Host(const sc_core::sc_module_name& name, Chip& chip, const ChipJob& job);

  /// The run, once the kernel has stopped.
  ChipRun finish();

  /// Counts of queries. The time between their n-th changes is the latency of the n-th query.
  Probe accepted{"accepted", 32};
  Probe answered{"answered", 32};

 private:
  SC_HAS_PROCESS(Host);

  struct Retry {
    std::size_t request = 0;
    Upsets before;
  };

  /// A batch, and the request of each of its queries.
  struct Shipment {
    QueryBatch batch;
    std::vector<std::size_t> requests;
    Cycle sent_at = 0;
  };

  void run();
  void send();
  void prepare(Query& query, std::size_t request);
  void take(QueryBatch& batch) override;
  void record(const Query& query, std::size_t request, Pipeline::Passage passage);
  std::size_t round_size() const { return attempt_ == 0 ? job_.requests.size() : round_.size(); }

  Chip& chip_;
  Fabric& fabric_;
  const ChipJob& job_;
  Exposure exposure_;
  std::size_t batch_size_;
  std::size_t queries_per_scrub_ = 0;
  std::array<Shipment, 2> shipments_;  ///< One for each stage.
  std::size_t shipped_ = 0;
  std::size_t in_flight_ = 0;
  sc_core::sc_event returned_;

  bool finished_ = false;
  std::size_t attempt_ = 0;
  std::size_t sent_ = 0;  ///< In this round of attempts.
  std::vector<Retry> round_;
  std::vector<Retry> next_round_;

  Cycle gap_;  ///< That chip.query_rate asks for.
  Cycle last_sent_ = 0;
  Pipeline paced_;     ///< The times at transaction level, which run ahead of the kernel.
  Pipeline flat_out_;  ///< The times that there would be without a gap, which give the throughput.
  Cycle first_answer_ = 0;
  Cycle first_stage_cycles_ = 0;  ///< Of the first query, in its slower stage.
  std::uint64_t attempts_sent_ = 0;
  std::uint64_t attempts_answered_ = 0;
  ChipRun run_;
};

}  // namespace hdxbar
