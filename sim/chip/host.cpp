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
      batch_size_(job.timing == Timing::cycle ? 1 : batch_size_for(fabric_.plan)),
      gap_(static_cast<Cycle>(
          std::min(query_interval_s(fabric_.plan, 0) / fabric_.plan.clock_s(), 1e11))),
      paced_(fabric_.plan.options.pipelined, gap_),
      flat_out_(fabric_.plan.options.pipelined, 0) {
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
  shipment.sent_at = last_sent_ = fabric_.now();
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
    if (in_flight_ == 0 && fabric_.now() < paced_.last_answer()) {
      next_trigger(fabric_.time_of(paced_.last_answer() - fabric_.now()));
      return;
    }
    if (sent_ == round_size() && in_flight_ == 0) {
      round_ = std::exchange(next_round_, {});
      ++attempt_;
      sent_ = 0;
      paced_.drain();
      flat_out_.drain();
      if (round_.empty() && !std::exchange(finished_, true)) sc_core::sc_pause();
    }
    const bool overlaps = fabric_.timing == Timing::cycle && fabric_.plan.options.pipelined;
    if (sent_ == round_size() || !fabric_.encoding.is_free()) return;
    if (in_flight_ > (overlaps ? 1 : 0)) return;
    if (in_flight_ > 0 && fabric_.now() < last_sent_ + gap_) {
      next_trigger(fabric_.time_of(last_sent_ + gap_ - fabric_.now()), returned_);
      return;
    }
    if (attempt_ == 0) job_.progress("simulating", sent_, round_size());
    send();
  });
}

void Host::take(QueryBatch& batch) {
  const Shipment& shipment = shipments_[&batch == &shipments_[0].batch ? 0 : 1];
  for (std::size_t i = 0; i < batch.queries.size(); ++i) {
    const Query& query = batch.queries[i];
    record(query, shipment.requests[i],
           fabric_.timing == Timing::cycle ? Pipeline::Passage{shipment.sent_at, fabric_.now()}
                                           : paced_.pass(query));
  }
  --in_flight_;
  answered.signal.write(attempts_answered_);
  returned_.notify(sc_core::SC_ZERO_TIME);
}

void Host::record(const Query& query, std::size_t request, Pipeline::Passage passage) {
  flat_out_.pass(query);
  if (attempts_answered_++ == 0) {
    first_answer_ = flat_out_.last_answer();
    first_stage_cycles_ = fabric_.plan.options.pipelined
                              ? std::max(query.handed_over, query.cycle - query.encoded_at)
                              : query.cycle;
  }
  Answer& answer = run_.answers[request];
  answer.label = query.answer;
  answer.ending = query.ending == Ending::answered && attempt_ > 0 ? Ending::retried : query.ending;
  answer.latency += passage.answered_at - passage.sent_at;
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
  run_.interval_cycles = requests > 1
                             ? static_cast<double>(flat_out_.last_answer() - first_answer_) /
                                   static_cast<double>(requests - 1)
                             : static_cast<double>(first_stage_cycles_);
  run_.record = fabric_.record;
  return std::move(run_);
}

}  // namespace hdxbar
