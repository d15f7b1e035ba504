#include "sim/chip/host.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"

namespace hdxbar::hw {
namespace {

constexpr std::size_t most_retries = 2;

ExposureOptions steady_exposure(const HardwareOptions& hardware, const ChipJob& job) {
  ExposureOptions options = exposure_options(hardware, job.pace);
  options.sampled_queries = job.requests.size();
  return options;
}

}  // namespace

std::size_t slots_for(const ChipPlan& plan, const ChipJob& job) {
  if (job.timing == Timing::cycle) return CircuitOptions().slots;
  // Enough queries to share each pass over the weights, and few enough to stay in the cache.
  constexpr std::size_t values_in_flight = 1'500'000;
  const std::size_t widest = std::max(plan.dimensions(), plan.model->cascade.branches.size());
  const std::size_t batch = std::clamp<std::size_t>(values_in_flight / widest / 32 * 32, 32, 512);
  return std::clamp<std::size_t>(job.requests.size(), 1, batch);
}

Host::Host(const sc_core::sc_module_name& name, Chip& chip, const ChipJob& job)
    : sc_module(name),
      chip_(chip),
      circuit_(chip.circuit()),
      job_(job),
      exposure_(circuit_.record.state, circuit_.hardware.faults,
                steady_exposure(circuit_.hardware, job), circuit_.random.fork("upsets")),
      gap_(static_cast<Cycle>(
          std::min(query_interval_s(chip.plan(), 0) / chip.plan().clock_s(), 1e11))),
      flights_(circuit_.slots) {
  const HardwareOptions& options = circuit_.hardware;
  run_.answers.resize(job.requests.size());
  if (job.keep_queries || options.search == Placement::software) {
    run_.queries = {job.requests.size(), chip.plan().dimensions(), chip.plan().query_code()};
  }
  run_.factors = {job.requests.size(), chip.plan().factors};
  circuit_.heartbeat = [this] { job_.progress("simulating", landed_, job_.requests.size()); };
  if (circuit_.tracer) {
    accepted_ = circuit_.tracer->add(std::string(basename()) + ".accepted", 32);
    answered_ = circuit_.tracer->add(std::string(basename()) + ".answered", 32);
  }
  require(job.writes.empty() || chip.writes != nullptr, "this chip has no memory to write to");
  require(std::ranges::is_sorted(job.writes, {}, &ChipWrite::before) &&
              (job.writes.empty() || job.writes.back().before <= job.requests.size()),
          "the writes must be in the order of the requests that they come before");
  SC_METHOD(run);
  sensitive << chip.replies->default_event() << chip.pipeline().freed() << gap_over_;
  if (chip.writes != nullptr) sensitive << chip.acknowledgements->default_event();
}

void Host::run() {
  circuit_.guard([this] {
    collect();
    dispatch();
  });
}

void Host::collect() {
  const auto land = [this](const Transaction& transaction) -> Flight& {
    Flight& flight = flights_[transaction.slot];
    flight.done = true;
    flight.on_kernel.ended = circuit_.now();
    return flight;
  };
  chip_.replies->take(replies_);
  for (const auto& [transaction, reply] : replies_) land(*transaction).reply = reply;
  if (attempt_ == 0) landed_ += replies_.size();
  if (Messages<Acknowledgement> done;
      chip_.writes != nullptr && chip_.acknowledgements->take(done)) {
    land(*done.front().transaction);
  }
  // A batch comes back in the order in which its searches end, and is timed in its own.
  for (; in_flight() > 0 && flights_[retired_ % flights_.size()].done; ++retired_) {
    const Flight& flight = flights_[retired_ % flights_.size()];
    const Passage passage = time(flight);
    if (!flight.writes) record(flight, passage);
  }
}

void Host::dispatch() {
  const ChipWrite* write = written_ < job_.writes.size() ? &job_.writes[written_] : nullptr;
  if (write != nullptr && write->before == sent_) {
    if (in_flight() == 0) send_write(*write);
    return;
  }
  if (sent_ == round_size() && in_flight() == 0) {
    round_ = std::exchange(next_round_, {});
    ++attempt_;
    sent_ = 0;
    if (round_.empty() && !std::exchange(finished_, true)) sc_core::sc_pause();
  }
  const std::size_t left = (write != nullptr ? write->before : round_size()) - sent_;
  if (left == 0) return;
  if (!circuit_.at_cycle_level()) {
    if (in_flight() == 0) send_queries(until_writing(std::min(left, flights_.size())));
  } else if (in_flight() > 0 && circuit_.now() < last_launch_ + gap_) {
    gap_over_.notify(circuit_.time_of(last_launch_ + gap_ - circuit_.now()));
  } else if (in_flight() < flights_.size() && chip_.requests->is_clear()) {
    send_queries(1);
  }
}

/// A lesson that has the chip write ends a batch.
std::size_t Host::until_writing(std::size_t most) const {
  for (std::size_t count = 1; attempt_ == 0 && count < most; ++count) {
    const std::optional<Lesson>& lesson = job_.requests[sent_ + count - 1].lesson;
    if (lesson && lesson->writes) return count;
  }
  return most;
}

Host::Flight& Host::launch() {
  const std::size_t slot = launched_++ % flights_.size();
  Flight& flight = flights_[slot];
  flight.transaction.slot = slot;
  flight.drains = sent_ == 0;
  flight.writes = flight.done = false;
  flight.on_kernel.entered = last_launch_ = circuit_.now();
  return flight;
}

void Host::send_queries(std::size_t count) {
  if (attempt_ == 0) job_.progress("simulating", sent_, round_size());
  for (const std::size_t end = sent_ + count; sent_ < end; ++sent_) {
    Flight& flight = launch();
    const std::size_t request = flight.request = attempt_ == 0 ? sent_ : round_[sent_].request;
    const ChipRequest& asked = job_.requests[request];
    Transaction& transaction = flight.transaction;
    transaction.start(job_.first_number + asked.sample,
                      attempt_ == 0 ? exposure_.next_query(request)
                                    : exposure_.retry(round_[sent_].before, request, attempt_));
    if (attempt_ == 0) {
      for (const Strike& strike : asked.strikes) transaction.upsets.add(strike);
      transaction.upsets.add(asked.damage);
    }
    requests_.push_back(
        {&transaction, {job_.samples, job_.encoded, asked.sample, 0, asked.lesson}});
  }
  queries_sent_ += count;
  if (accepted_ != nullptr) circuit_.tracer->book(accepted_, circuit_.now(), queries_sent_);
  chip_.requests->put(requests_);
}

void Host::send_write(const ChipWrite& write) {
  Flight& flight = launch();
  flight.drains = flight.writes = true;
  flight.transaction.start(written_++, {});
  writing_ = {write.column, write.values, {write.time_s, written_, ++column_writes_[write.column]}};
  Messages<Writing> message{{&flight.transaction, {&writing_, 1}}};
  chip_.writes->put(message);
}

/// At cycle level the times are the kernel's own.
Passage Host::time(const Flight& flight) {
  const auto pass = [&](Timetable& timetable, Cycle gap) {
    const auto [entered, ended] = timetable.last();
    return timetable.pass(flight.transaction,
                          flight.drains ? ended : std::min(entered + gap, ended));
  };
  const bool on_kernel = circuit_.at_cycle_level();
  const Passage passage = on_kernel ? flight.on_kernel : pass(paced_, gap_);
  const Cycle at_full_load = gap_ == 0 ? passage.ended : pass(flat_out_, 0).ended;
  if (flight.writes) return passage;
  last_answer_ = at_full_load;
  if (queries_answered_++ > 0) return passage;
  first_answer_ = at_full_load;
  // A lone query has no other to follow it, so its interval is that of a stream of its like.
  Timetable stream;
  const Cycle first = stream.pass(flight.transaction, 0).ended;
  run_.interval_cycles = static_cast<double>(stream.pass(flight.transaction, 0).ended - first);
  return passage;
}

void Host::record(const Flight& flight, Passage passage) {
  const Transaction& transaction = flight.transaction;
  if (answered_ != nullptr) circuit_.tracer->book(answered_, circuit_.now(), queries_answered_);
  Answer& answer = run_.answers[flight.request];
  answer.ending = transaction.upsets.wants_retry ? Ending::error : transaction.outcome();
  answer.label =
      answer.ending == Ending::answered ? flight.reply.label.value_or(no_answer) : no_answer;
  if (answer.ending == Ending::answered && attempt_ > 0) answer.ending = Ending::retried;
  answer.latency += passage.ended - passage.entered;
  answer.own_cycles += transaction.cycle;
  answer.comparisons += flight.reply.comparisons;
  answer.dimensions +=
      flight.reply.dimensions == 0 ? chip_.plan().dimensions() : flight.reply.dimensions;
  answer.upsets += std::ranges::count_if(transaction.upsets.own(), [](const Strike& strike) {
    return strike.cycle >= 0 && !strike.follows;
  });
  answer.iterations += flight.reply.iterations;
  const std::span<Label> factors = run_.factors.row(flight.request);
  std::ranges::copy(flight.reply.factors, factors.begin());
  if (answer.label == no_answer) std::ranges::fill(factors, no_answer);
  if (run_.queries.rows() > 0) {
    std::ranges::copy(flight.reply.query, run_.queries.row(flight.request).begin());
  }
  if (transaction.upsets.wants_retry && attempt_ < most_retries) {
    next_round_.push_back({flight.request, transaction.upsets});
  }
}

ChipRun Host::finish() {
  require(finished_, "the chip stopped with a query in it: a block has not passed its message on");
  if (const std::size_t requests = job_.requests.size(); requests > 1) {
    run_.interval_cycles =
        static_cast<double>(last_answer_ - first_answer_) / static_cast<double>(requests - 1);
  }
  run_.cycles = last_answer_;
  run_.record = circuit_.settled_record();
  return std::move(run_);
}

}  // namespace hdxbar::hw
