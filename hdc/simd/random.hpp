// Lines of random numbers on vector instructions. RandomStream has the keys, and is the usual way
// to them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace hdxbar {

inline constexpr unsigned threefry_rounds = 13;

/// The last word of a counter, which keeps the kinds of draw apart.
enum class CounterUse : std::uint32_t { line, single, fork, name };

/// Entry 64 b + 16 w + l of a line comes from word w of the counter {16 b + l, line, use},
/// whatever the width of the vectors.
void draw_uniforms(const std::array<std::uint32_t, 4>& key, std::uint64_t line,
                   std::span<float> out);

/// Box-Muller on words 0 and 1, and on words 2 and 3, of the same counters. Error below 2e-5,
/// except within 0.01 of zero.
void draw_normals(const std::array<std::uint32_t, 4>& key, std::uint64_t line,
                  std::span<float> out);

struct RandomLine {
  std::array<std::uint32_t, 4> key;
  std::uint64_t line;
};

/// The same for the first `length` entries of each line, one line after the other. `length` is a
/// multiple of 32.
void draw_normals(std::span<const RandomLine> lines, std::size_t length, float* out);

}  // namespace hdxbar
