#include "hdc/simd/random.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdc/simd/random.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

using WordTag = hn::RebindToUnsigned<FloatTag>;
using Words = hn::Vec<WordTag>;
using Schedule = std::array<std::uint32_t, 5>;

constexpr std::size_t group = 16;
constexpr std::size_t block = 4 * group;
constexpr std::size_t together = float_lanes == group ? 4 : 2;

struct State {
  Words a, b, c, d;
};

template <int bits>
HWY_INLINE void mix(Words& sum, Words& other) {
  sum = sum + other;
  other = hn::RotateRight<32 - bits>(other) ^ sum;
}

template <unsigned round>
HWY_INLINE void threefry_round(State& x, const Schedule& keys) {
  constexpr std::array<int, 8> first{10, 11, 13, 23, 6, 17, 25, 18};
  constexpr std::array<int, 8> second{26, 21, 27, 5, 20, 11, 10, 20};
  if constexpr (round % 4 == 0) {
    constexpr unsigned injection = round / 4;
    x.a = x.a + hn::Set(WordTag(), keys[injection % 5]);
    x.b = x.b + hn::Set(WordTag(), keys[(injection + 1) % 5]);
    x.c = x.c + hn::Set(WordTag(), keys[(injection + 2) % 5]);
    x.d = x.d + hn::Set(WordTag(), keys[(injection + 3) % 5] + injection);
  }
  mix<first[round % 8]>(x.a, round % 2 == 0 ? x.b : x.d);
  mix<second[round % 8]>(x.c, round % 2 == 0 ? x.d : x.b);
}

/// Independent states advance together, which hides the latency of each one's chain of steps.
template <std::size_t count, unsigned round = 0>
HWY_INLINE void threefry(std::array<State, count>& states,
                         const std::array<const Schedule*, count>& keys) {
  if constexpr (round < threefry_rounds) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < count; ++i) threefry_round<round>(states[i], *keys[i]);
    threefry<count, round + 1>(states, keys);
  }
}

HWY_INLINE Schedule schedule_of(const std::array<std::uint32_t, 4>& key) {
  return {key[0], key[1], key[2], key[3], 0x1BD11BDAU ^ key[0] ^ key[1] ^ key[2] ^ key[3]};
}

HWY_INLINE State counters(std::uint64_t line, std::size_t first) {
  const WordTag words;
  return {hn::Iota(words, 0) + hn::Set(words, static_cast<std::uint32_t>(first)),
          hn::Set(words, static_cast<std::uint32_t>(line)),
          hn::Set(words, static_cast<std::uint32_t>(line >> 32U)),
          hn::Set(words, static_cast<std::uint32_t>(CounterUse::line))};
}

HWY_INLINE Floats top_bits(Words words) {
  return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<1>(words)));
}

struct Uniform {
  HWY_INLINE static void store(Words first, Words second, float* out) {
    for (const Words words : {first, second}) {
      const Floats steps = top_bits(hn::ShiftRight<8>(words));
      hn::StoreU(hn::MulAdd(steps, splat(0x1p-23F), splat(0x1p-24F)), FloatTag(), out);
      out += group;
    }
  }
};

struct Normal {
  HWY_INLINE static void store(Words first, Words second, float* out) {
    const Floats uniform = hn::MulAdd(top_bits(first), splat(0x1p-31F), splat(0x1p-32F));
    const Floats radius = hn::Sqrt(log2(uniform) * splat(-2 * std::numbers::ln2_v<float>));
    // An angle within a quarter turn of zero; the last bit of the word mirrors it to the far side.
    const Floats turns = hn::MulAdd(top_bits(second), splat(0x1p-32F), splat(-0.25F));
    const Floats square = turns * turns;
    const Floats sine =
        turns * polynomial(square, 6.28318051F, -41.3392461F, 81.4080069F, -71.6076801F);
    const Floats cosine =
        polynomial(square, 0.999999953F, -19.7391712F, 64.9345727F, -85.2398703F, 56.2387004F);
    const Floats mirror = hn::BitCast(FloatTag(), hn::ShiftLeft<31>(second));
    hn::StoreU(hn::Xor(radius * cosine, mirror), FloatTag(), out);
    hn::StoreU(radius * sine, FloatTag(), out + group);
  }
};

/// Writes `count` blocks, from block number `first`.
template <class Distribution, std::size_t count>
HWY_INLINE void draw_blocks(const Schedule& keys, std::uint64_t line, std::size_t first,
                            float* out) {
  std::array<const Schedule*, count> same;
  same.fill(&keys);
  for (std::size_t lane = 0; lane < group; lane += float_lanes) {
    std::array<State, count> states;
    for (std::size_t i = 0; i < count; ++i) states[i] = counters(line, (first + i) * group + lane);
    threefry(states, same);
    for (std::size_t i = 0; i < count; ++i) {
      Distribution::store(states[i].a, states[i].b, out + i * block + lane);
      Distribution::store(states[i].c, states[i].d, out + i * block + 2 * group + lane);
    }
  }
}

template <class Distribution>
HWY_INLINE void draw(const std::array<std::uint32_t, 4>& key, std::uint64_t line,
                     std::span<float> out) {
  const Schedule keys = schedule_of(key);
  std::size_t done = 0;
  for (; done + together * block <= out.size(); done += together * block) {
    draw_blocks<Distribution, together>(keys, line, done / block, &out[done]);
  }
  for (; done < out.size(); done += 2 * block) {
    std::array<float, 2 * block> tail;
    draw_blocks<Distribution, 2>(keys, line, done / block, tail.data());
    std::copy_n(tail.begin(), std::min(tail.size(), out.size() - done), &out[done]);
  }
}

/// The same block of several lines advances together, so short lines waste nothing.
template <std::size_t count>
HWY_INLINE void draw_across(const RandomLine* lines, std::size_t length, float* out) {
  std::array<Schedule, count> schedules;
  std::array<const Schedule*, count> keys;
  for (std::size_t i = 0; i < count; ++i) keys[i] = &(schedules[i] = schedule_of(lines[i].key));
  for (std::size_t done = 0; done < length; done += block) {
    for (std::size_t lane = 0; lane < group; lane += float_lanes) {
      std::array<State, count> states;
      for (std::size_t i = 0; i < count; ++i) states[i] = counters(lines[i].line, done / 4 + lane);
      threefry(states, keys);
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < count; ++i) {
        Normal::store(states[i].a, states[i].b, out + i * length + done + lane);
      }
      if (done + block > length) continue;
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < count; ++i) {
        Normal::store(states[i].c, states[i].d, out + i * length + done + 2 * group + lane);
      }
    }
  }
}

void normal_lines(std::span<const RandomLine> lines, std::size_t length, float* out) {
  std::size_t i = 0;
  for (; i + together <= lines.size(); i += together) {
    draw_across<together>(&lines[i], length, out + i * length);
  }
  for (; i < lines.size(); ++i) draw_across<1>(&lines[i], length, out + i * length);
}

void uniforms(const std::array<std::uint32_t, 4>& key, std::uint64_t line, std::span<float> out) {
  draw<Uniform>(key, line, out);
}

void normals(const std::array<std::uint32_t, 4>& key, std::uint64_t line, std::span<float> out) {
  draw<Normal>(key, line, out);
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(uniforms);
HWY_EXPORT(normals);
HWY_EXPORT(normal_lines);

void draw_normals(std::span<const RandomLine> lines, std::size_t length, float* out) {
  HWY_DYNAMIC_DISPATCH(normal_lines)(lines, length, out);
}

void draw_uniforms(const std::array<std::uint32_t, 4>& key, std::uint64_t line,
                   std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(uniforms)(key, line, out);
}

void draw_normals(const std::array<std::uint32_t, 4>& key, std::uint64_t line,
                  std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(normals)(key, line, out);
}

}  // namespace hdxbar
#endif
