// Single-event upsets, and their random drawing.
#pragma once

#include <cstdint>
#include <vector>

#include "hdc/random.hpp"
#include "models/faults/options.hpp"
#include "models/faults/state.hpp"

namespace hdxbar {

enum class StrikeKind : std::uint8_t {
  flip,       ///< Lasts until the word is rewritten.
  transient,  ///< Spoils the word's next read within the query, and no other.
  permanent,  ///< Holds the bit at one value for good.
};

/// The cycle of a strike that came before the query, and of a write that did.
inline constexpr Cycle long_ago = -1;

struct Strike {
  StateId target = 0;
  std::uint32_t word = 0;
  std::uint8_t bit = 0;   ///< Of the stored word: data first, then copies or check bits.
  std::uint8_t size = 1;  ///< Adjacent bits, upwards, that stay within one part of the word.
  StrikeKind kind = StrikeKind::flip;
  bool spent = false;  ///< A transient that has spoilt its read.
  /// Its lowest bit is the value that a permanent strike holds, or that a write driver writes.
  /// The others choose the row that a write driver hits.
  std::uint32_t detail = 0;
  Cycle cycle = 0;

  bool operator==(const Strike&) const = default;
};

/// The bits of a stored word that a strike covers.
StoredWord footprint(const Strike& strike, const State& state);

/// Whether later queries still meet the strike.
bool outlasts_query(const Strike& strike, const State& state);

/// Whether the strike is seen, and undone, as it falls: a parity checker watches lasting state all
/// the time, and has a word that fails reloaded.
bool caught_at_once(const Strike& strike, const State& state);

/// Whether later queries suffer from the strike, and if so whether a scrub ends that.
bool is_persistent(const Strike& strike, const State& state);
bool is_scrubbed(const Strike& strike, const State& state);

/// Whether the word's guard, if it has one, lets the strike by itself change a value unseen.
bool goes_undetected(const Strike& strike, const State& state);

/// The number of bits that a strike covers.
std::size_t bits_covered(const Strike& strike, const State& state);

/// Draws strikes evenly over the bits of the targets, with the kinds in their shares.
class StrikeSampler {
 public:
  /// The table must outlive the sampler.
  StrikeSampler(const StateTable& state, const FaultOptions& options);

  /// The number of bits that can be struck.
  std::uint64_t bits() const { return ends_.empty() ? 0 : ends_.back(); }

  /// A strike anywhere. Its cycle is left at 0.
  Strike draw(const RandomStream& random) const;
  /// A strike on a given bit of some word of a given target.
  Strike draw(const RandomStream& random, StateId target, std::size_t bit) const;

 private:
  const StateTable& state_;
  FaultOptions options_;
  std::vector<std::uint64_t> ends_;  ///< The running total of bits, for each target.
};

}  // namespace hdxbar
