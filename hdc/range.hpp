// Index ranges, and the arithmetic of cutting them into blocks.
#pragma once

#include <algorithm>
#include <cstddef>

namespace hdxbar {

/// The indices from `begin` up to, but without, `end`.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  constexpr std::size_t size() const { return end - begin; }
  constexpr bool contains(std::size_t index) const { return index >= begin && index < end; }
  bool operator==(const Range&) const = default;
};

constexpr std::size_t divide_up(std::size_t count, std::size_t block) {
  return (count + block - 1) / block;
}

constexpr std::size_t round_up(std::size_t count, std::size_t block) {
  return divide_up(count, block) * block;
}

/// Block number `index` of `count` items cut into blocks of `size`. The last may be short.
constexpr Range block_of(std::size_t index, std::size_t size, std::size_t count) {
  return {index * size, std::min(count, (index + 1) * size)};
}

}  // namespace hdxbar
