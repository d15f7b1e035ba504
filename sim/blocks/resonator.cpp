#include "sim/blocks/resonator.hpp"

#include <algorithm>
#include <array>

#include "hdc/algebra/packed.hpp"
#include "hdc/factorizer.hpp"
#include "hdc/simd/bits.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

Schedule all_at(Cycle cycle) {
  return [cycle](std::size_t /*bit*/) { return cycle; };
}

}  // namespace

Resonator::Resonator(const sc_core::sc_module_name& name, Circuit& circuit,
                     const FactorizerOptions& network, const BitMatrix& first)
    : Block(name, circuit),
      network_(network),
      first_(first),
      codebook_{0, network.codebook},
      dimensions_{0, first.dimensions()},
      // For each other factor an XOR, and a multiplexer in each of the two rotations.
      gates_(3 * (network.factors - 1) * dimensions_.size()),
      estimates_(*this, "estimates", dimensions_.size(), network.factors),
      unbound_(*this, "unbound", dimensions_.size()),
      answers_(*this, "answers", {network.factors, bits_for(network.codebook - 1)}),
      logic_(*this, unbound_, unbound_.words()),
      searches_(circuit.slots) {
  add_parts(Item::gate, gates_ + dimensions_.size());  // With the wired first estimate.
  add_parts(Item::counter_bit, bits_for(network.iterations * network.factors));
  serve<Hypervector>(products, [this](auto& messages) { begin_searches(messages); });
  serve<Activations>(activations, [this](auto& messages) { take_activations(messages); });
  serve<Totals>(projections, [this](auto& messages) { take_projections(messages); });
}

Operand Resonator::unbind(Transaction& transaction) {
  const Search& search = searches_[transaction];
  thread_local std::vector<Word> buffer;
  const std::span<Word> bits = unbound_.prepare(transaction);
  std::ranges::copy(search.product->read_all(transaction, transaction.cycle, buffer), bits.begin());
  unbind_others(bits, estimates_.read_all(transaction, transaction.cycle, buffer),
                dimensions_.size(), search.step % network_.factors);
  unbound_.write(transaction, all_at(transaction.cycle));
  return {.bits = &unbound_, .columns = {&codebook_, 1}, .step = search.step};
}

void Resonator::count_unbinding(std::size_t steps) {
  count(Item::gate, steps * gates_);
  count(Item::counter_bit, 2 * steps);
  count_moves(steps * dimensions_.size());
}

void Resonator::begin_searches(const Messages<Hypervector>& messages) {
  Messages<Operand> next;
  for (const auto& [transaction, product] : messages) {
    const Cycle now = spend(*transaction, phase::unbind, 1);
    Search& search = searches_[*transaction] = {.product = product.bits};
    for (std::size_t factor = 0; factor < network_.factors; ++factor) {
      std::ranges::copy(first_.row(factor), estimates_.prepare(*transaction, factor).begin());
      estimates_.write(*transaction, all_at(now), factor);
    }
    std::ranges::fill(answers_.prepare(*transaction, network_.factors), 0);
    search.answered_at.assign(network_.factors, now);
    answers_.write(*transaction, network_.factors,
                   [&search](std::size_t factor) { return search.answered_at[factor]; }, {});
    next.push_back({transaction, unbind(*transaction)});
  }
  count_unbinding(next.size());
  unbound->put(next);
}

void Resonator::note(Transaction& transaction, const Activations& found) {
  Search& search = searches_[transaction];
  const Cycle now = spend(transaction, phase::branch, 1) + 1;
  const auto verdict = static_cast<Verdict>(found.verdict->read(transaction, now));
  search.converged = search.converged || verdict == Verdict::converged;
  if (verdict == Verdict::none_active) return;
  const std::size_t factor = search.step % network_.factors;
  answers_.written(transaction)[factor] = static_cast<Label>(found.best->read(transaction, now));
  search.answered_at[factor] = now;
  answers_.write(
      transaction, 1, [&search](std::size_t own) { return search.answered_at[own]; },
      std::array{factor});
}

Reply Resonator::finish(Transaction& transaction) {
  Search& search = searches_[transaction];
  const std::size_t bits = network_.factors * answers_.width();
  spend(transaction, phase::answer, bus_cycles(options(), bits));
  count_moves(bits);
  for (std::size_t factor = 0; factor < network_.factors; ++factor) {
    search.sent.push_back(answers_.read(transaction, factor, transaction.cycle));
  }
  watch(transaction);
  const std::size_t steps = search.step + 1;
  return {.label = search.sent.front(),
          .comparisons = steps * network_.codebook,
          .factors = search.sent,
          .iterations = steps / network_.factors};
}

void Resonator::take_activations(const Messages<Activations>& messages) {
  Messages<Operand> next;
  next.reserve(messages.size());
  Messages<Reply> done;
  for (const auto& [transaction, found] : messages) {
    note(*transaction, found);
    const Search& search = searches_[*transaction];
    const std::size_t steps = search.step + 1;
    const bool ends = search.converged || steps == network_.iterations * network_.factors;
    if (ends && steps % network_.factors == 0) {
      done.push_back({transaction, finish(*transaction)});
    } else {
      next.push_back(
          {transaction, {.codes = found.codes, .columns = {&dimensions_, 1}, .step = search.step}});
    }
  }
  active->put(next);
  replies->put(done);
}

void Resonator::estimate(Transaction& transaction, const Totals& totals, Cycle cycle) {
  const std::size_t dimensions = dimensions_.size();
  const std::size_t factor = searches_[transaction].step++ % network_.factors;
  thread_local std::vector<Word> signs;
  signs.resize(padded_words(dimensions));
  // No gain changes a sign.
  const Totals plain{.sums = totals.sums, .columns = totals.columns};
  compare_values(plain.read(transaction, {cycle - 1, dimensions}).first.first(dimensions), 0,
                 signs);
  rotate_bits(signs, dimensions, factor, estimates_.prepare(transaction, factor));
  estimates_.write(transaction, all_at(cycle), factor);
}

void Resonator::take_projections(const Messages<Totals>& messages) {
  circuit().heartbeat();
  Messages<Operand> next(messages.size());
  for (const auto& message : messages) {
    spend(*message.transaction, phase::threshold, 1);
    spend(*message.transaction, phase::unbind, 1);
  }
  on_threads(messages.size(), [&](std::size_t i) {
    Transaction& transaction = *messages[i].transaction;
    estimate(transaction, messages[i].value, transaction.cycle - 1);
    next[i] = {&transaction, unbind(transaction)};
  });
  count_moves(next.size() * dimensions_.size());
  count_unbinding(next.size());
  unbound->put(next);
}

}  // namespace hdxbar::hw
