#include "sim/chip/host.hpp"

#include <algorithm>
#include <cmath>

namespace hdxbar {
namespace {

constexpr std::size_t most_retries = 2;

/// Enough queries to share each pass over the weights, and few enough to stay in the cache.
std::size_t batch_size_for(const ChipPlan& plan) {
  constexpr std::size_t values_in_flight = 1'500'000;
  const std::size_t widest = std::max(plan.dimensions(), plan.model->cascade.branches.size());
  return std::clamp<std::size_t>(values_in_flight / widest / 32 * 32, 32, 512);
}

}  // namespace

Host::Host(const sc_core::sc_module_name& name, Chip& chip, const ChipJob& job)
    : sc_module(name),
      chip_(chip),
      fabric_(chip.fabric()),
      job_(job),
      exposure_(fabric_.record.state, fabric_.plan.options.faults, job.pace.query_cycles,
                fabric_.random.fork("upsets")),
      batch_size_(job.timing == Timing::cycle ? 1 : batch_size_for(fabric_.plan)) {
  const HardwareOptions& options = fabric_.plan.options;
  if (options.hardening.scrub_interval_s > 0 && job.pace.interval_s > 0) {
    queries_per_scrub_ = static_cast<std::size_t>(std::clamp(
        std::round(options.hardening.scrub_interval_s / job.pace.interval_s), 1.0, 1e18));
  }
  for (const Strike& strike : job.damage) exposure_.remember(strike);
  run_.answers.resize(job.requests.size());
  if (job.keep_queries || options.search == Placement::software) {
    run_.queries = {job.requests.size(), fabric_.plan.dimensions()};
  }
  chip.answers(*this);
  SC_METHOD(run);
  sensitive << returned_ << fabric_.encoding.freed();
}

void Host::prepare(Query& query, std::size_t request) {
  const ChipRequest& asked = job_.requests[request];
  if (attempt_ > 0) {
    query.start(*job_.samples, job_.encoded, asked.sample,
                exposure_.retry(round_[sent_].before, request, attempt_));
    return;
  }
  const bool scrubs = queries_per_scrub_ > 0 && request > 0 && request % queries_per_scrub_ == 0;
  if (scrubs) exposure_.scrub();
  query.start(*job_.samples, job_.encoded, asked.sample, exposure_.next_query(request));
  query.scrub_cycles = scrubs ? fabric_.record.scrub_cycles : 0;
  for (const Strike& strike : asked.strikes) query.upsets.add(strike);
}

void Host::send() {
  Shipment& shipment = shipments_[fabric_.timing == Timing::cycle ? shipped_++ % 2 : 0];
  shipment.batch.queries.resize(std::min(batch_size_, round_size() - sent_));
  shipment.requests.clear();
  shipment.sent_at = fabric_.now();
  for (Query& query : shipment.batch.queries) {
    shipment.requests.push_back(attempt_ == 0 ? sent_ : round_[sent_].request);
    prepare(query, shipment.requests.back());
    query.number += job_.first_number;
    ++sent_;
  }
  ++in_flight_;
  accepted.signal.write(attempts_sent_ += shipment.requests.size());
  chip_.submit(shipment.batch);
}

void Host::run() {
  fabric_.guard([this] {
    if (in_flight_ == 0 && fabric_.now() < search_free_) {
      next_trigger(fabric_.time_of(search_free_ - fabric_.now()));
      return;
    }
    if (sent_ == round_size() && in_flight_ == 0) {
      round_ = std::exchange(next_round_, {});
      ++attempt_;
      sent_ = 0;
      encoding_free_ = search_free_;
      if (round_.empty() && !std::exchange(finished_, true)) sc_core::sc_pause();
    }
    const bool overlaps = fabric_.timing == Timing::cycle && fabric_.plan.options.pipelined;
    if (sent_ == round_size() || !fabric_.encoding.is_free()) return;
    if (in_flight_ > (overlaps ? 1 : 0)) return;
    if (attempt_ == 0) job_.progress("simulating", sent_, round_size());
    send();
  });
}

void Host::take(QueryBatch& batch) {
  const Shipment& shipment = shipments_[&batch == &shipments_[0].batch ? 0 : 1];
  for (std::size_t i = 0; i < batch.queries.size(); ++i) {
    const Query& query = batch.queries[i];
    if (fabric_.timing == Timing::cycle) {
      record(query, shipment.requests[i], shipment.sent_at, fabric_.now());
      continue;
    }
    // The two-stage pipeline that the cycle level steps through, as a recurrence.
    const Cycle sent_at = fabric_.plan.options.pipelined ? encoding_free_ : search_free_;
    const Cycle stall = std::max(Cycle{0}, search_free_ - (sent_at + query.encoded_at));
    encoding_free_ = sent_at + stall + query.handed_over;
    record(query, shipment.requests[i], sent_at, sent_at + stall + query.cycle);
  }
  --in_flight_;
  answered.signal.write(attempts_answered_);
  returned_.notify(sc_core::SC_ZERO_TIME);
}

void Host::record(const Query& query, std::size_t request, Cycle sent_at, Cycle answered_at) {
  search_free_ = answered_at;
  if (attempts_answered_++ == 0) {
    first_answer_ = answered_at;
    first_stage_cycles_ = fabric_.plan.options.pipelined
                              ? std::max(query.handed_over, query.cycle - query.encoded_at)
                              : query.cycle;
  }
  Answer& answer = run_.answers[request];
  answer.label = query.answer;
  answer.ending = query.ending == Ending::answered && attempt_ > 0 ? Ending::retried : query.ending;
  answer.latency += answered_at - sent_at;
  answer.own_cycles += query.cycle;
  answer.comparisons += query.comparisons;
  answer.upsets += std::ranges::count_if(query.upsets.own(),
                                         [](const Strike& strike) { return strike.cycle >= 0; });
  if (run_.queries.rows() > 0) std::ranges::copy(query.bits, run_.queries.row(request).begin());

  if (!query.upsets.wants_retry) return;
  answer.label = no_answer;
  answer.ending = Ending::error;
  if (attempt_ < most_retries) next_round_.push_back({request, query.upsets});
}

ChipRun Host::finish() {
  const std::size_t requests = job_.requests.size();
  run_.interval_cycles = requests > 1 ? static_cast<double>(search_free_ - first_answer_) /
                                            static_cast<double>(requests - 1)
                                      : static_cast<double>(first_stage_cycles_);
  run_.record = fabric_.record;
  return std::move(run_);
}

}  // namespace hdxbar
