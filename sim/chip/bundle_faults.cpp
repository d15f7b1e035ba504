#include "sim/chip/bundle_faults.hpp"

#include <algorithm>
#include <bit>

#include "models/faults/cell_strikes.hpp"

namespace hdxbar {

BundleFaults::BundleFaults(const BundleDatapath& path, Query& query, const BundleSchedule& schedule)
    : path_(path),
      query_(query),
      terms_(query.terms),
      schedule_(schedule),
      dimensions_(path.plan.dimensions()),
      rotates_(kind_of(path.plan.model->encoder) == EncoderKind::ngram) {}

void BundleFaults::add(std::size_t read, std::size_t array, std::size_t column, Place place,
                       bool on_clear, bool on_set) {
  const std::size_t rotation = rotates_ ? terms_.arity - 1 - read % terms_.arity : 0;
  glitches_.push_back({static_cast<std::uint32_t>((column + rotation) % dimensions_),
                       static_cast<std::uint32_t>(read), static_cast<std::uint8_t>(array), place,
                       on_clear, on_set});
}

void BundleFaults::add_misreads(Range reads) {
  std::vector<std::uint32_t> columns;
  for (std::size_t array = 0; array < path_.memory.arrays().size(); ++array) {
    const SensedArray& sensed = path_.memory.arrays()[array];
    for (std::size_t read = reads.begin; sensed.varies_per_read() && read < reads.end; ++read) {
      columns.clear();
      sensed.misreads(terms_.operands[read], query_.number, read, columns);
      for (const std::size_t column : columns) add(read, array, column, Place::cell, true, false);
    }
  }
}

void BundleFaults::add_cell_strikes(Range reads) {
  for (std::size_t array = 0; array < path_.memory.cells.size(); ++array) {
    const StateId cells = path_.memory.cells[array].id;
    for (const auto& [device, target, cycle] :
         rewritten_devices(path_.plan.item_arrays[array], path_.state[cells],
                           query_.upsets.on(cells), query_.cycle)) {
      for (std::size_t read = reads.begin; read < reads.end; ++read) {
        if (terms_.operands[read] != device.row || cycle >= schedule_.read_end(read)) continue;
        add(read, array, device.column, Place::cell, target > 0, target > 0);
      }
    }
  }
}

void BundleFaults::add_register_strikes(Range reads, Register vectors, Place place) {
  const std::size_t words = divide_up(dimensions_, vector_word_bits);
  for (const std::size_t word : query_.upsets.words(vectors.id)) {
    const Range columns = block_of(word % words, vector_word_bits, dimensions_);
    const std::uint64_t ones = (std::uint64_t{1} << columns.size()) - 1;
    for (std::size_t read = reads.begin; read < reads.end; ++read) {
      // An amplifier's output is live for the last cycle of its read. The buffer then holds the
      // term until the next operand, or the counters, have taken it in.
      const Cycle end = schedule_.read_end(read);
      const bool last = (read + 1) % terms_.arity == 0;
      const Live live = place == Place::output
                            ? Live{end - 1, end}
                            : Live{end, end + (last ? 1 : schedule_.read_cycles)};
      const std::uint64_t from_clear = query_.upsets.read(vectors.id, word, 0, live);
      const std::uint64_t from_set = query_.upsets.read(vectors.id, word, ones, live);
      for (std::uint64_t left = (from_clear | ~from_set) & ones; left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        add(read, word / words, columns.begin + bit, place, (from_clear >> bit) % 2 == 1,
            (from_set >> bit) % 2 == 1);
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
  const std::size_t arrays = path_.memory.arrays().size();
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
  const std::uint64_t full = (std::uint64_t{1} << path_.state[path_.counters.id].width) - 1;
  const Range terms = terms_.bundle(bundle);
  std::uint64_t count = 0;
  Cycle written = schedule_.bundle_start(bundle);
  const auto read = [&](Cycle now) {
    count = query_.upsets.read(path_.counters.id, dimension, count, {written, now});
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
  add_misreads(reads);
  add_cell_strikes(reads);
  add_register_strikes(reads, path_.memory.outputs, Place::output);
  add_register_strikes(reads, path_.buffer, Place::buffer);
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
  for (const std::size_t dimension : query_.upsets.words(path_.counters.id)) {
    counts[dimension] = replay_counter(bundle, dimension);
  }
}

}  // namespace hdxbar
