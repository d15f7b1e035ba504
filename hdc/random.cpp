#include "hdc/random.hpp"

#include <Random123/threefry.h>

#include <numeric>
#include <utility>

#include "hdc/simd/random.hpp"

namespace hdxbar {
namespace {

RandomStream::Key encrypt(const RandomStream::Key& key, std::uint64_t index, CounterUse use) {
  const threefry4x32_ctr_t counter{{0, static_cast<std::uint32_t>(index),
                                    static_cast<std::uint32_t>(index >> 32U),
                                    static_cast<std::uint32_t>(use)}};
  const threefry4x32_ctr_t words =
      threefry4x32_R(threefry_rounds, counter, {{key[0], key[1], key[2], key[3]}});
  return {words.v[0], words.v[1], words.v[2], words.v[3]};
}

}  // namespace

RandomStream::RandomStream(std::uint64_t seed) : key_(encrypt({}, seed, CounterUse::fork)) {}

RandomStream RandomStream::fork(std::string_view purpose) const {
  Key key = key_;
  for (const char letter : purpose) {
    key = encrypt(key, static_cast<unsigned char>(letter), CounterUse::name);
  }
  return RandomStream(key);
}

RandomStream RandomStream::fork(std::uint64_t index) const {
  return RandomStream(encrypt(key_, index, CounterUse::fork));
}

std::uint64_t RandomStream::bits(std::uint64_t index) const {
  const Key words = encrypt(key_, index, CounterUse::single);
  return (std::uint64_t{words[1]} << 32U) | words[0];
}

double RandomStream::uniform(std::uint64_t index) const {
  return (static_cast<double>(bits(index) >> 12U) + 0.5) * 0x1p-52;
}

std::uint64_t RandomStream::below(std::uint64_t index, std::uint64_t bound) const {
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits(index)) * bound) >> 64U);
}

std::vector<std::size_t> RandomStream::permutation(std::size_t count) const {
  std::vector<std::size_t> order(count);
  std::ranges::iota(order, std::size_t{0});
  for (std::size_t left = count; left > 1; --left) {
    std::swap(order[left - 1], order[below(left, left)]);
  }
  return order;
}

void RandomStream::uniforms(std::uint64_t line, std::span<float> out) const {
  draw_uniforms(key_, line, out);
}

void RandomStream::normals(std::uint64_t line, std::span<float> out) const {
  draw_normals(key_, line, out);
}

}  // namespace hdxbar
