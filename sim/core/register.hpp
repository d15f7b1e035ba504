// Declared state. A declaration gives the area, the hardening, the target for upsets and the
// signal. A write is counted and traced, and a read gets the upsets that fell since the write.
//
// Each transaction in flight has its own copy of a register's contents, and upsets are never
// written into it. Threads may therefore use a register for different transactions at once.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hdc/matrix.hpp"
#include "sim/core/unit.hpp"

namespace hdxbar::hw {

/// A word holds a number as round(value / step + zero), or as a 32-bit float if `step` is 0.
struct Coding {
  double step = 1;
  double zero = 0;
};

struct Shape {
  std::size_t words = 1;  ///< With 0 there is no such register, and using it costs nothing.
  std::size_t width = 0;
  Coding coding;
};

/// What holds the bits, which decides their price.
enum class Medium {
  flip_flops,
  sram,
  part_of_logic,  ///< Flip-flops whose writes are in the price of a counter or an amplifier.
  rom,            ///< Synthesised, at a gate for each bit. It cannot be upset, so it is no target.
  sequencer,      ///< Flip-flops that are in the price of a block's control.
};

/// What holds the table `name` of `owner`.
Medium medium_for(TableStore store, const Unit& owner, const std::string& name);

class Logic;

/// A word as a module outside the simulator holds it, with the strikes before `until` in it.
struct HeldWord {
  std::uint64_t code = 0;
  Cycle until = 0;
};
using WordHolder = std::function<std::optional<HeldWord>(const Transaction&, std::size_t word)>;

class Storage {
 public:
  /// Declares state that upsets can strike, such as an array's cells, and nothing more.
  Storage(Unit& owner, const std::string& name, Shape shape, StateKind kind,
          Medium medium = Medium::flip_flops);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() = default;

  const State& state() const { return owner_.circuit().record.state[id_]; }
  std::size_t words() const { return shape_.words; }
  std::size_t width() const { return shape_.width; }
  const Coding& coding() const { return shape_.coding; }

  std::vector<Strike> strikes(const Transaction& transaction) const {
    return transaction.upsets.on(id_);
  }
  /// The words that the transaction's upsets fall on, ascending.
  std::vector<std::uint32_t> struck_words(const Transaction& transaction) const {
    return transaction.upsets.empty() ? std::vector<std::uint32_t>() : find_struck(transaction);
  }

  /// Has reads take the register's words from a module, wherever `holder` gives one.
  void hold_in(WordHolder holder) { holder_ = std::move(holder); }

  /// Moves the accesses so far into the record.
  void settle();

 protected:
  void add_signal() { signal_ = words() > 0 ? owner_.add_signal(name_, width()) : nullptr; }
  void add_vector_signal(std::size_t bits);
  /// Words that are written and read once, or else looked up in a table.
  void count(const Transaction& transaction, std::uint64_t words) {
    accesses_[transaction] += words;
  }
  void show(const Transaction& transaction, Cycle cycle, double value) const {
    if (signal_ != nullptr) owner_.show(signal_, transaction, cycle, code_of(value));
  }
  void show(const Transaction& transaction, Cycle cycle, std::span<const Word> bits,
            std::size_t count) const;

  template <class T>
  T load(Transaction& transaction, std::size_t word, T value, Live live) const {
    if (transaction.upsets.empty()) return value;
    return static_cast<T>(load_struck(transaction, word, static_cast<double>(value), live));
  }
  /// What a read makes of the code that was to be written.
  std::uint64_t load_code(Transaction& transaction, std::size_t word, std::uint64_t code,
                          Live live) const;
  bool is_traced() const { return signal_ != nullptr; }
  StateId id() const { return id_; }
  std::size_t slots() const { return owner_.circuit().slots; }

 private:
  friend class Logic;

  std::vector<std::uint32_t> find_struck(const Transaction& transaction) const;
  std::uint64_t code_of(double value) const;
  double load_struck(Transaction& transaction, std::size_t word, double value, Live live) const;

  Unit& owner_;
  std::string name_;
  Shape shape_;
  Medium medium_;
  StateId id_;
  TracedSignal* signal_ = nullptr;
  PerTransaction<std::uint64_t> accesses_;
  const Logic* logic_ = nullptr;  ///< That works out what is written here.
  WordHolder holder_;
};

/// All the gates of a block, as a target for transients. They form lanes, each of which works out
/// one word in `cycles` cycles. A transient in those cycles flips a bit of that word before any
/// guard sees it.
class Logic : public Storage {
 public:
  using LaneOf = std::function<std::size_t(std::size_t word)>;

  /// Lanes whose results are written to `results`. Without `lane_of` they take its words in turn.
  Logic(Unit& owner, Storage& results, std::size_t lanes, Cycle cycles = 1, LaneOf lane_of = {});
  /// One lane, whose results the block takes through pass().
  Logic(Unit& owner, std::size_t width, Coding coding);

  /// A result that is ready at the start of the cycle `ready`.
  double pass(Transaction& transaction, double value, Cycle ready) const {
    return load(transaction, 0, value, {ready - 1, ready});
  }

 private:
  friend class Storage;

  std::size_t lane_of(std::size_t word) const { return lane_of_ ? lane_of_(word) : word % words(); }

  Cycle cycles_ = 1;
  LaneOf lane_of_;
};

/// Sets the gates of each block's logic from the parts that the block has declared.
void count_gates(ChipRecord& record);

/// A block's state machine and loop counters. They are taken to be checked, so that any upset halts
/// the block.
class ControlRegister : public Storage {
 public:
  explicit ControlRegister(Unit& owner);

  bool has_halted(Transaction& transaction) const;
};

/// One word.
template <class T>
class Register : public Storage {
 public:
  Register(Unit& owner, const std::string& name, std::size_t width, Coding coding = {})
      : Storage(owner, name, {1, width, coding}, StateKind::per_query), contents_(slots()) {
    add_signal();
  }

  void write(const Transaction& transaction, T value, Cycle cycle) {
    contents_[transaction] = {value, cycle};
    count(transaction, 1);
    show(transaction, cycle, value);
  }
  T read(Transaction& transaction, Cycle cycle) const {
    const auto [value, written] = contents_[transaction];
    return load(transaction, 0, value, {written, cycle});
  }
  /// The value as it was written.
  T written(const Transaction& transaction) const { return contents_[transaction].first; }

 private:
  PerTransaction<std::pair<T, Cycle>> contents_;
};

/// The cycle in which each value of a register is written or read.
using Schedule = std::function<Cycle(std::size_t)>;

/// Words that a SIMD routine writes together. If there are more values than words, they take
/// turns: value i passes through word i mod words().
template <class T>
class RegisterFile : public Storage {
 public:
  RegisterFile(Unit& owner, const std::string& name, Shape shape)
      : Storage(owner, name, shape, StateKind::per_query), contents_(slots()) {
    add_signal();
  }

  /// Room for at least `size` values, which write() then stores.
  std::span<T> prepare(const Transaction& transaction, std::size_t size) {
    AlignedVector<T>& values = contents_[transaction].values;
    if (values.size() < size) values.resize(size);
    return values;
  }
  /// Stores the prepared values, at the cost of `writes` words. The signal shows those at `shown`.
  void write(const Transaction& transaction, std::size_t writes, Schedule when,
             std::span<const std::size_t> shown) {
    Contents& contents = contents_[transaction];
    contents.when = std::move(when);
    count(transaction, writes);
    if (!is_traced()) return;
    for (const std::size_t i : shown) show(transaction, contents.when(i), contents.values[i]);
  }

  T read(Transaction& transaction, std::size_t index, Cycle cycle) const {
    const Contents& contents = contents_[transaction];
    if (transaction.upsets.empty() || words() == 0) return contents.values[index];
    return load(transaction, index % words(), contents.values[index],
                {contents.when(index), cycle});
  }
  /// The values as they were written. Their only reader may work on them in place.
  std::span<T> written(const Transaction& transaction) { return contents_[transaction].values; }

 private:
  struct Contents {
    AlignedVector<T> values;
    Schedule when;
  };

  PerTransaction<Contents> contents_;
};

/// Vectors are stored in words of this width, which matters to codes and to multi-bit upsets.
inline constexpr std::size_t vector_word_bits = 32;

/// The words of `copies` vectors of bits.
constexpr Shape vector_shape(std::size_t bits, std::size_t copies = 1) {
  return {copies * divide_up(bits, vector_word_bits), std::min(vector_word_bits, bits)};
}

/// A long vector of bits, or several.
class VectorRegister : public Storage {
 public:
  VectorRegister(Unit& owner, const std::string& name, std::size_t bits, std::size_t copies = 1);

  std::size_t bits() const { return bits_; }
  std::size_t copies() const { return copies_; }

  /// The padded words of a vector, which write() then stores.
  std::span<Word> prepare(const Transaction& transaction, std::size_t copy = 0) {
    return vectors_.row(place_of(transaction, copy));
  }
  /// `when` gives the cycle in which each bit arrives. A word is written with its last bit.
  void write(const Transaction& transaction, Schedule when, std::size_t copy = 0) {
    write_part(transaction, {0, bits_}, std::move(when), copy);
  }

  /// Copies a part of `bits`, which begins on a word. The first part clears the others.
  void prepare_part(const Transaction& transaction, Range part, std::span<const Word> bits,
                    std::size_t copy = 0);
  /// As write(), at the cost of only the words of `part`. `when` is not asked about later bits.
  void write_part(const Transaction& transaction, Range part, Schedule when, std::size_t copy = 0);

  /// Applies the upsets on one word, or on all, to `bits`. That is a copy of what was written.
  /// Returns the word's bits.
  Range read_word(Transaction& transaction, std::size_t word, Cycle cycle,
                  std::span<Word> bits) const;
  void read(Transaction& transaction, Cycle cycle, std::span<Word> bits,
            std::size_t copy = 0) const;
  std::span<const Word> written(const Transaction& transaction, std::size_t copy = 0) const {
    return vectors_.row(place_of(transaction, copy));
  }
  /// All copies as they were written, one after the other.
  std::span<const Word> all_written(const Transaction& transaction) const {
    return {written(transaction).data(), copies_ * padded_words(bits_)};
  }
  /// The same as they are read in a cycle. `buffer` holds them if there are upsets to apply.
  std::span<const Word> read_all(Transaction& transaction, Cycle cycle,
                                 std::vector<Word>& buffer) const;

 private:
  std::size_t place_of(const Transaction& transaction, std::size_t copy) const {
    return transaction.slot * copies_ + copy;
  }

  std::size_t bits_;
  std::size_t copies_;
  BitMatrix vectors_;  ///< By slot and copy, as are the schedules.
  std::vector<Schedule> when_;
};

/// Words that are written before the first transaction, so that upsets pile up in them.
template <class T>
class Table : public Storage {
 public:
  Table(Unit& owner, const std::string& name, std::vector<T> values, std::size_t width,
        Coding coding = {}, Medium medium = Medium::flip_flops, StateKind kind = StateKind::lasting)
      : Storage(owner, name, {values.size(), width, coding}, kind, medium),
        values_(std::move(values)) {}

  T read(Transaction& transaction, std::size_t word, Cycle cycle) {
    count(transaction, 1);
    return reread(transaction, word, cycle);
  }
  /// Counts so many lookups by a SIMD routine, and returns the words that it must reread().
  std::vector<std::uint32_t> scan(const Transaction& transaction, std::size_t lookups) {
    count(transaction, lookups);
    return struck_words(transaction);
  }
  /// A word whose lookup is already counted.
  T reread(Transaction& transaction, std::size_t word, Cycle cycle) const {
    return load(transaction, word, values_[word], {.read = cycle});
  }

  std::span<const T> written() const { return values_; }
  /// Only while no transaction can read it. count_writes() pays for it.
  void replace(std::vector<T> values) { values_ = std::move(values); }
  void count_writes(const Transaction& transaction, std::size_t words) {
    count(transaction, words);
  }

 private:
  std::vector<T> values_;
};

/// Words inside a datapath, through which far more values pass than the SIMD routines ever form.
/// Only a value that meets an upset is followed through.
class StreamRegister : public Storage {
 public:
  StreamRegister(Unit& owner, const std::string& name, Shape shape, bool traced,
                 Medium medium = Medium::flip_flops)
      : Storage(owner, name, shape, StateKind::per_query, medium) {
    if (traced) add_signal();
  }

  /// Counts so many writes.
  void write(const Transaction& transaction, std::uint64_t writes) { count(transaction, writes); }
  /// Shows one of them.
  void trace(const Transaction& transaction, double value, Cycle cycle) const {
    show(transaction, cycle, value);
  }

  /// What a read in the cycle `read` makes of a value that was written in the cycle `written`.
  template <class T>
  T pass(Transaction& transaction, std::size_t word, T value, Cycle written, Cycle read) const {
    return load(transaction, word, value, {written, read});
  }
  /// The same for a word whose bits are not known: what it makes of all zeros, and of all ones.
  std::pair<std::uint64_t, std::uint64_t> pass_any(Transaction& transaction, std::size_t word,
                                                   std::uint64_t ones, Cycle written,
                                                   Cycle read) const;
};

}  // namespace hdxbar::hw
