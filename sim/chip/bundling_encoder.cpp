#include "sim/chip/bundling_encoder.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace hdxbar {

BundlingEncoder::BundlingEncoder(const sc_core::sc_module_name& name, Fabric& shared,
                                 const SymbolBuffer& input, SensedItemMemory& memory)
    : Block(name, shared, Component::encoder),
      encoder_(*plan().model->encoder.as<BinaryEncoder>()),
      input_(input),
      memory_(memory),
      steps_(steps_of(*plan().model)),
      join_reads_(steps_ > 1 ? (steps_ + 1 - encoder_.ngram) * encoder_.ngram : 0),
      path_{plan(), shared.record.state, memory, declare_vector("minterms", memory.arrays().size()),
            declare("counters", plan().dimensions(), options().counter_bits)},
      records_(declare_vector("records", steps_ > 1 ? steps_ : 0)),
      bits_(declare_vector("bits")) {
  const std::size_t dimensions = plan().dimensions();
  share_checks(memory);
  path_.buffer.probe->driven = false;
  add_parts(Item::gate, dimensions);
  // A counter is its register and an incrementer; a half adder is two gates.
  add_parts(Item::gate, 2 * dimensions * options().counter_bits);
  add_parts(Item::comparator_bit, dimensions * options().counter_bits);
}

BundleSchedule BundlingEncoder::schedule_of(const Query& query) const {
  return {query.convert_start, memory_.read_cycles(), query.terms.operands.size() / steps_};
}

void BundlingEncoder::spend_time(Query& query) {
  query.convert_start = query.cycle;
  const BundleSchedule schedule = schedule_of(query);
  for (std::size_t bundle = 0; bundle < steps_; ++bundle) {
    spend(query, Phase::sense, schedule.bundle_cycles() - BundleSchedule::closing_cycles);
    spend(query, Phase::bundle, 1);
    spend(query, Phase::threshold, 1);
  }
  if (steps_ > 1) {
    spend(query, Phase::bundle, static_cast<Cycle>(join_reads_));
    spend(query, Phase::threshold, 1);
  }
  query.bits_start = query.cycle - 1;
  query.bits_per_cycle = plan().dimensions();
}

BundlingEncoder::Counts BundlingEncoder::encode(Query& query) {
  const std::size_t dimensions = plan().dimensions();
  const BundleSchedule schedule = schedule_of(query);
  const bool faulty = !query.upsets.empty() || memory_.arrays().front().varies_per_read();
  if (faulty)
    input_.read_symbols(query, [&](std::size_t read) { return schedule.read_start(read); });

  Counts counts;
  const auto full = static_cast<std::int32_t>((1U << options().counter_bits) - 1);
  AlignedVector<std::int32_t> counters(dimensions);
  BitMatrix records(steps_, dimensions);
  BundleFaults faults(path_, query, schedule);
  for (std::size_t bundle = 0; bundle < steps_; ++bundle) {
    const Range terms = query.terms.bundle(bundle);
    if (bundle > 0) std::ranges::fill(counters, 0);
    count_terms(memory_.table(), query.terms, terms, counters);
    counts.increments += std::reduce(counters.begin(), counters.end(), std::uint64_t{0});
    if (faulty) faults.correct(bundle, counters);
    if (terms.size() > static_cast<std::size_t>(full)) {
      for (std::int32_t& counter : counters) {
        counts.saturated += counter > full ? 1 : 0;
        counter = std::min(counter, full);
      }
    }
    threshold_counts(encoder_, counters, terms.size(), records.row(bundle));
    if (stepping()) {
      // The first dimension's counter stands for all.
      show(path_.counters.probe, schedule.bundle_start(bundle + 1) - 1, counters.front());
      if (steps_ > 1) show(records_.probe, schedule.bundle_start(bundle + 1), records.row(bundle));
    }
    read_vector(query.upsets, records_, bundle, dimensions, records.row(bundle),
                [&](std::size_t /*bit*/) {
                  return Live{schedule.bundle_start(bundle + 1), query.bits_start};
                });
  }
  query.bits.resize(padded_words(dimensions));
  join_bundles(encoder_, records, query.bits);
  return counts;
}

void BundlingEncoder::work(QueryBatch& batch) {
  for (Query* query : batch.active) spend_time(*query);
  std::atomic<std::uint64_t> increments = 0;
  std::atomic<std::uint64_t> saturated = 0;
  on_threads(batch, [&](Query& query) {
    const Counts counts = encode(query);
    increments += counts.increments;
    saturated += counts.saturated;
  });
  fabric.record.saturated += saturated;

  const std::size_t dimensions = plan().dimensions();
  const std::size_t width = options().counter_bits;
  const std::size_t vector_words = state_of(bits_).words;
  const bool exact = memory_.arrays().size() == 1;
  for (const Query* query : batch.active) {
    const std::size_t reads = query->terms.operands.size();
    memory_.count_reads(query->terms);
    count_writes(path_.buffer, reads * state_of(path_.buffer).words + join_reads_ * vector_words);
    // One XOR for each further operand, or one OR of the two minterms.
    count(Item::gate, dimensions * (exact ? reads - query->terms.size() : query->terms.size()));
    // Half the bits of a temporal n-gram are set.
    const std::size_t joined = join_reads_ / encoder_.ngram;
    count(Item::gate, dimensions * (join_reads_ - joined));
    increments += joined * dimensions / 2;
    count(Item::comparator_bit, (steps_ + (steps_ > 1 ? 1 : 0)) * dimensions * width);
    count_writes(records_, state_of(records_).words);
    count_writes(bits_, vector_words);
  }
  // The price of a count covers its register.
  count(Item::counter_bit, increments * width);
  count_guarding(path_.counters, increments);

  if (!stepping()) return;
  const Query& query = *batch.active.front();
  show(bits_.probe, query.cycle, query.bits);
  const BundleSchedule schedule = schedule_of(query);
  for (std::size_t read = 0; fabric.trace.on && read < query.terms.operands.size(); ++read) {
    show(memory_.row, schedule.read_start(read), query.terms.operands[read]);
  }
}

}  // namespace hdxbar
