// A module that declares state and parts, and counts events.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>

#include "models/array/layout.hpp"
#include "sim/chip/fabric.hpp"
#include "sim/chip/query.hpp"

namespace hdxbar {

/// Vectors are stored in words of this width, which matters to codes and to multi-bit upsets.
inline constexpr std::size_t vector_word_bits = 32;

/// The bits that hold any number up to `greatest`; at least one.
constexpr std::size_t bits_for(std::uint64_t greatest) { return std::bit_width(greatest | 1U); }

/// Declared state, with the signal that shows it.
struct Register {
  StateId id = 0;
  Probe* probe = nullptr;
};

class ChipUnit : public sc_core::sc_module {
 public:
  std::deque<Probe>& probes() { return probes_; }

 protected:
  ChipUnit(const sc_core::sc_module_name& name, Fabric& shared, Component component);

  const ChipPlan& plan() const { return fabric.plan; }
  const HardwareOptions& options() const { return fabric.plan.options; }
  Component component() const { return component_; }
  const State& state_of(Register declared) const { return fabric.record.state[declared.id]; }

  /// Declares a register, and with it its area, its hardening and its signal.
  Register declare(const std::string& name, std::size_t words, std::size_t width,
                   StateKind kind = StateKind::per_query);
  /// Declares a hypervector, or several.
  Register declare_vector(const std::string& name, std::size_t copies = 1);
  /// Declares an array's devices, its drivers and the cost of programming it.
  /// Returns the state through which upsets reach its cells, which is empty if they are immune.
  Register declare_array(const std::string& name, const ArrayPlan& array);
  Probe* add_probe(const std::string& name, std::size_t width);

  void add_parts(Item item, std::uint64_t number) {
    fabric.record.parts(component_, item) += number;
  }
  void count(Item item, std::uint64_t number) { fabric.record.events(component_, item) += number; }
  /// Throws an InputError if `reads` more reads of all an array's devices could overflow a count of
  /// charge.
  void check_charge(const ArrayLayout& layout, double reads, double time_s) const;
  /// Bits that travel to or from another block or the host.
  void count_moves(std::uint64_t bits);
  /// Words that are written, and then read, once.
  void count_writes(Register written, std::uint64_t words);
  /// The part of that which hardening adds.
  void count_guarding(Register written, std::uint64_t words);
  /// Words that are selected from a table.
  void count_lookups(Register table, std::uint64_t words);

  /// Has the checks of another unit lie in this one's path.
  void share_checks(const ChipUnit& other) { hardened_ = hardened_ || other.hardened_; }
  /// Whether any register in the unit's path is hardened.
  bool hardened() const { return hardened_; }
  BlockUse& use() { return fabric.record.blocks[use_]; }

  Fabric& fabric;

 private:
  Component component_;
  std::size_t use_;
  bool hardened_ = false;
  std::deque<Probe> probes_;
};

/// Applies the upsets on a register from declare_vector() to `bits`, which is its copy number
/// `copy`. `live_of` gives the Live of the word that ends with a given bit.
template <class LiveOf>
void read_vector(Upsets& upsets, Register vector, std::size_t copy, std::size_t dimensions,
                 std::span<Word> bits, const LiveOf& live_of) {
  if (upsets.empty()) return;
  const std::size_t words = divide_up(dimensions, vector_word_bits);
  for (const std::size_t word : upsets.words(vector.id)) {
    if (word / words != copy) continue;
    const Range own = block_of(word % words, vector_word_bits, dimensions);
    const std::size_t shift = own.begin % word_bits;
    const Word mask = (Word{1} << own.size()) - 1;
    const Word value = (bits[own.begin / word_bits] >> shift) & mask;
    const Word seen = upsets.read(vector.id, word, value, live_of(own.end - 1));
    bits[own.begin / word_bits] ^= ((seen ^ value) & mask) << shift;
  }
}

}  // namespace hdxbar
