#include "sim/chip/block.hpp"

#include <algorithm>
#include <boost/crc.hpp>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

constexpr Cycle most_traced_cycles = 10'000'000;

}  // namespace

Block::Block(const sc_core::sc_module_name& name, Fabric& shared, Component component)
    : ChipUnit(name, shared, component),
      valid_(add_probe("valid", 1)),
      phase_(add_probe("phase", phase_bits)),
      upset_(add_probe("upset", 8)) {
  SC_METHOD(run);
  sensitive << taken_;
  dont_initialize();
}

void Block::take(QueryBatch& batch) {
  batch_ = &batch;
  if (stepping()) valid_->signal.write(1);
  taken_.notify(sc_core::SC_ZERO_TIME);
}

void Block::on_threads(QueryBatch& batch, const std::function<void(Query&)>& job) {
  parallel_blocks(batch.active.size(), 8, [&](Range block) {
    for (std::size_t i = block.begin; i < block.end; ++i) job(*batch.active[i]);
  });
}

Cycle Block::spend(Query& query, Phase phase, Cycle cycles) {
  const Cycle start = query.cycle;
  query.cycle += cycles;
  query.upsets.advance(query.cycle);
  use().busy += cycles;
  if (stepping() && cycles > 0) show(phase_, start, static_cast<std::uint64_t>(phase));
  return start;
}

void Block::show(Probe* probe, Cycle cycle, std::uint64_t value) {
  const std::uint64_t mask = ~std::uint64_t{0} >> (word_bits - probe->width);
  changes_.push_back({cycle, probe, value & mask});
}

void Block::show(Probe* probe, Cycle cycle, std::span<const Word> bits) {
  std::uint64_t value = bits.front();
  if (plan().dimensions() > word_bits) {
    boost::crc_32_type digest;
    digest.process_bytes(bits.data(), divide_up(plan().dimensions(), 8));
    value = digest.checksum();
  }
  show(probe, cycle, value);
  if (probe->whole) changes_.back().whole.assign(bits.begin(), bits.end());
}

bool Block::enter_search() {
  if (!fabric.searching.is_free()) {
    if (stepping()) phase_->signal.write(static_cast<std::uint64_t>(Phase::stall));
    next_trigger(fabric.searching.freed());
    return false;
  }
  fabric.searching.occupy();
  for (Query* query : batch_->active) query->encoded_at = query->cycle;
  return true;
}

void Block::show_upsets(const Query& query) {
  for (const bool rising : {false, true}) {
    for (const Strike& strike : query.upsets.own()) {
      if (strike.cycle < reached_ || strike.cycle >= end_) continue;
      show(upset_, strike.cycle + (rising ? 0 : 1), rising ? strike.target + 1 : 0);
    }
  }
}

bool Block::begin() {
  if (starts_search() && !enter_search()) return false;
  const auto energy_j = [&] {
    return fabric.trace.on ? fabric.prices->query_energy_j(fabric.record.events) : 0;
  };
  const double before_j = energy_j();
  Query& first = *batch_->active.front();
  reached_ = first.cycle;
  changes_.clear();
  applied_ = 0;

  // Voters and checkers lie in the path of a hardened block.
  for (Query* query : batch_->active) spend(*query, Phase::check, hardened() ? 1 : 0);
  work(*batch_);
  if (!stepping()) return true;

  end_ = first.cycle;
  if (fabric.trace.on && fabric.now() + end_ - reached_ > most_traced_cycles) {
    throw InputError(
        "the waveform would have over 10,000,000 cycles; lower run.vcd_queries, or lengthen "
        "chip.clock");
  }
  show_upsets(first);
  show(phase_, end_, static_cast<std::uint64_t>(Phase::idle));
  show(valid_, end_, 0);
  std::ranges::stable_sort(changes_, {}, &Change::cycle);
  if (end_ > reached_) {
    power_w.write((energy_j() - before_j) / fabric.time_of(end_ - reached_).to_seconds());
  }
  return true;
}

bool Block::step() {
  for (; applied_ < changes_.size() && changes_[applied_].cycle <= reached_; ++applied_) {
    const Change& change = changes_[applied_];
    change.probe->signal.write(change.value);
    for (int bit = 0; !change.whole.empty() && bit < change.probe->whole->length(); ++bit) {
      (*change.probe->whole)[bit] = test_bit(change.whole, bit);
    }
  }
  if (reached_ == end_) {
    power_w.write(0);
    return true;
  }
  const Cycle until = changes_[applied_].cycle;
  next_trigger(fabric.time_of(until - reached_));
  reached_ = until;
  return false;
}

void Block::run() {
  fabric.guard([this] {
    begun_ = begun_ || begin();
    if (!begun_ || (stepping() && !step())) return;
    begun_ = false;
    pass_on(*batch_);
  });
}

}  // namespace hdxbar
