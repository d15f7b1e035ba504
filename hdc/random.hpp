// Random numbers that are addressed, not consumed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hdxbar {

/// A table of random numbers without end, fixed by a seed and by the forks that led to it.
/// Reading one entry does not change another, so results do not depend on threads or on order.
/// The generator is Threefry-4x32 with 13 rounds (Salmon et al., SC 2011).
class RandomStream {
 public:
  using Key = std::array<std::uint32_t, 4>;

  explicit RandomStream(std::uint64_t seed);

  /// An independent stream for a purpose, or for one of many like things.
  RandomStream fork(std::string_view purpose) const;
  RandomStream fork(std::uint64_t index) const;

  /// Single draws. The three share their entries, so give each draw its own index.
  std::uint64_t bits(std::uint64_t index) const;
  double uniform(std::uint64_t index) const;  ///< Strictly between 0 and 1.
  std::uint64_t below(std::uint64_t index, std::uint64_t bound) const;

  /// The numbers below `count` in a random order.
  std::vector<std::size_t> permutation(std::size_t count) const;

  /// The first entries of line `line`, on vector instructions. The two share their entries.
  void uniforms(std::uint64_t line, std::span<float> out) const;
  /// Standard normal draws, with tails out to 6.6.
  void normals(std::uint64_t line, std::span<float> out) const;

  const Key& key() const { return key_; }

 private:
  explicit RandomStream(const Key& key) : key_(key) {}

  Key key_;
};

}  // namespace hdxbar
