#include "sim/blocks/bundle_faults.hpp"

#include <algorithm>
#include <bit>

namespace hdxbar::hw {

BundleFaults::BundleFaults(const BundleDatapath& path, const RowReads& reads)
    : path_(path),
      reads_(reads),
      terms_(reads.terms),
      schedule_(reads.schedule),
      dimensions_(path.encoder.items.dimensions()) {}

void BundleFaults::add(const Misread& misread, Place place) {
  const bool rotates = path_.encoder.kind == EncoderKind::ngram;
  const std::size_t rotation = rotates ? terms_.arity - 1 - misread.read % terms_.arity : 0;
  glitches_.push_back({static_cast<std::uint32_t>((misread.column + rotation) % dimensions_),
                       static_cast<std::uint32_t>(misread.read),
                       static_cast<std::uint8_t>(misread.array), place, misread.on_clear,
                       misread.on_set});
}

void BundleFaults::add_register_strikes(Range reads, const StreamRegister& vectors, Place place) {
  const std::size_t words = divide_up(dimensions_, vector_word_bits);
  for (const std::size_t word : vectors.struck_words(reads_.transaction)) {
    const Range columns = block_of(word % words, vector_word_bits, dimensions_);
    const std::uint64_t ones = (std::uint64_t{1} << columns.size()) - 1;
    for (std::size_t read = reads.begin; read < reads.end; ++read) {
      // An amplifier's output is live for the last cycle of its read. The buffer then holds the
      // term until the next operand, or the counters, have taken it in.
      const Cycle end = schedule_.read_end(read);
      const bool last = (read + 1) % terms_.arity == 0;
      const Cycle written = place == Place::output ? end - 1 : end;
      const Cycle held = place == Place::output || last ? 1 : schedule_.read_cycles;
      const auto [from_clear, from_set] =
          vectors.pass_any(reads_.transaction, word, ones, written, written + held);
      for (std::uint64_t left = (from_clear | ~from_set) & ones; left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        add({read, word / words, columns.begin + bit, (from_clear >> bit) % 2 == 1,
             (from_set >> bit) % 2 == 1},
            place);
      }
    }
  }
}

bool BundleFaults::pass(std::span<const Glitch> glitches, std::size_t read, std::size_t array,
                        Place place, bool bit) {
  for (const Glitch& glitch : glitches) {
    if (glitch.read == read && glitch.array == array && glitch.place == place)
      bit = bit ? glitch.on_set : glitch.on_clear;
  }
  return bit;
}

bool BundleFaults::term_bit(std::size_t term, std::size_t dimension,
                            std::span<const Glitch> glitches) const {
  const TermTable& table = path_.memory.table();
  const std::size_t arrays = arrays_for(path_.encoder);
  bool any = false;
  for (std::size_t array = 0; array < arrays; ++array) {
    bool held = arrays == 2;  // What leaves the first operand as it is, under AND or under XOR.
    for (std::size_t k = 0; k < terms_.arity; ++k) {
      const std::size_t read = term * terms_.arity + k;
      const auto through = [&](Place place, bool bit) {
        return pass(glitches, read, array, place, bit);
      };
      const BitMatrix& rows = array == 0 ? table.rows : table.complements;
      const bool cell = through(
          Place::cell, test_bit(rows.row(k * table.stride + terms_.operands[read]), dimension));
      held = through(Place::buffer, arrays == 2 ? through(Place::output, held && cell)
                                                : held != through(Place::output, cell));
    }
    any = any || held;
  }
  return any;
}

std::span<const BundleFaults::Glitch> BundleFaults::glitches_at(std::size_t dimension,
                                                                std::size_t term) const {
  return std::ranges::equal_range(glitches_, std::pair{dimension, term}, {}, [&](const Glitch& g) {
    return std::pair<std::size_t, std::size_t>{g.dimension, g.read / terms_.arity};
  });
}

std::int32_t BundleFaults::replay_counter(std::size_t bundle, std::size_t dimension) {
  const std::uint64_t full = (std::uint64_t{1} << path_.counters.width()) - 1;
  const Range terms = terms_.bundle(bundle);
  std::uint64_t count = 0;
  Cycle written = schedule_.bundle_start(bundle);
  const auto read = [&](Cycle now) {
    count = path_.counters.pass(reads_.transaction, dimension, count, written, now);
    written = now;
  };
  for (std::size_t term = terms.begin; term < terms.end; ++term) {
    if (!term_bit(term, dimension, glitches_at(dimension, term))) continue;
    read(schedule_.read_end((term + 1) * terms_.arity - 1) + 1);
    count = std::min(count + 1, full);
  }
  read(schedule_.bundle_start(bundle + 1));
  return static_cast<std::int32_t>(count);
}

void BundleFaults::correct(std::size_t bundle, std::span<std::int32_t> counts) {
  const Range terms = terms_.bundle(bundle);
  const Range reads{terms.begin * terms_.arity, terms.end * terms_.arity};
  glitches_.clear();
  path_.memory.find_misreads(reads_, reads, [&](const Misread& bit) { add(bit, Place::cell); });
  if (const StreamRegister* outputs = path_.memory.outputs()) {
    add_register_strikes(reads, *outputs, Place::output);
  }
  add_register_strikes(reads, path_.minterms, Place::buffer);
  std::ranges::stable_sort(glitches_, {},
                           [](const Glitch& g) { return std::pair{g.dimension, g.read}; });

  for (auto first = glitches_.begin(); first != glitches_.end();) {
    const std::size_t dimension = first->dimension;
    const std::size_t term = first->read / terms_.arity;
    const auto last = std::find_if(first, glitches_.end(), [&](const Glitch& glitch) {
      return glitch.dimension != dimension || glitch.read / terms_.arity != term;
    });
    counts[dimension] += static_cast<int>(term_bit(term, dimension, {first, last})) -
                         static_cast<int>(term_bit(term, dimension, {}));
    first = last;
  }
  for (const std::size_t dimension : path_.counters.struck_words(reads_.transaction)) {
    counts[dimension] = replay_counter(bundle, dimension);
  }
}

}  // namespace hdxbar::hw
