#include "hdc/simd/bits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdc/simd/bits.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {
namespace {

using WordTag = hn::Repartition<Word, IntTag>;
using ByteTag = hn::Repartition<std::uint8_t, IntTag>;
using Words = hn::Vec<WordTag>;

constexpr std::size_t word_lanes = float_lanes / 2;
constexpr std::size_t strip_bits = word_lanes * word_bits;
/// Terms are taken eight at a time, and so many in a round that a count fits in a byte.
constexpr std::size_t octet = 8;
constexpr std::size_t round_terms = 31 * octet;

/// A count for each bit of a vector, as one vector for each binary digit of the counts.
using Planes = std::array<Words, 8>;

/// Adds two bits to `digit` in each place, and returns the carry.
HWY_INLINE Words carry_save(Words& digit, Words first, Words second) {
  const Words carry = hn::OrAnd(first & second, digit, first ^ second);
  digit = hn::Xor3(digit, first, second);
  return carry;
}

/// The Harley-Seal adder tree.
HWY_INLINE void add_octet(Planes& planes, const std::array<Words, octet>& terms) {
  std::array<Words, 4> twos;
  for (std::size_t j = 0; j < 4; ++j) {
    twos[j] = carry_save(planes[0], terms[2 * j], terms[2 * j + 1]);
  }
  const Words low = carry_save(planes[1], twos[0], twos[1]);
  const Words high = carry_save(planes[1], twos[2], twos[3]);
  Words carry = carry_save(planes[2], low, high);
  for (std::size_t digit = 3; digit < planes.size(); ++digit) {
    const Words next = planes[digit] & carry;
    planes[digit] = planes[digit] ^ carry;
    carry = next;
  }
}

/// Eight terms. `offsets` has, for each operand in turn, where its row starts in each term.
template <bool conjunction>
HWY_INLINE std::array<Words, octet> bind_octet(const Word* strip, const std::size_t* offsets,
                                               std::size_t arity) {
  std::array<Words, octet> terms;
  for (std::size_t j = 0; j < octet; ++j) terms[j] = hn::Load(WordTag(), strip + offsets[j]);
  for (std::size_t i = 1; i < arity; ++i) {
    for (std::size_t j = 0; j < octet; ++j) {
      const Words row = hn::Load(WordTag(), strip + offsets[i * octet + j]);
      terms[j] = conjunction ? terms[j] & row : terms[j] ^ row;
    }
  }
  return terms;
}

/// Adds the lowest `digits` of the planes to up to `strip_bits` counters.
HWY_INLINE void add_planes(const Planes& planes, std::size_t digits,
                           std::span<std::int32_t> counters) {
  HWY_ALIGN std::array<Word, 8 * word_lanes> stored;
  for (std::size_t digit = 0; digit < planes.size(); ++digit) {
    hn::Store(planes[digit], WordTag(), &stored[digit * word_lanes]);
  }
  constexpr std::size_t byte_lanes = strip_bits / 8;
  std::array<hn::Vec<ByteTag>, 8> sums;
  sums.fill(hn::Zero(ByteTag()));
  for (std::size_t digit = 0; digit < digits; ++digit) {
    const auto worth = hn::Set(ByteTag(), static_cast<std::uint8_t>(1U << digit));
    for (std::size_t j = 0; j < sums.size(); ++j) {
      const auto set = mask_at(ByteTag(), &stored[digit * word_lanes], j * byte_lanes);
      sums[j] = add_where(set, sums[j], worth);
    }
  }
  HWY_ALIGN std::array<std::uint8_t, strip_bits> counts;
  for (std::size_t j = 0; j < sums.size(); ++j) {
    hn::Store(sums[j], ByteTag(), &counts[j * byte_lanes]);
  }
  std::size_t d = 0;
  for (; d + float_lanes <= counters.size(); d += float_lanes) {
    const auto narrow = hn::Load(hn::Rebind<std::uint8_t, IntTag>(), &counts[d]);
    hn::StoreU(hn::LoadU(IntTag(), &counters[d]) + hn::PromoteTo(IntTag(), narrow), IntTag(),
               &counters[d]);
  }
  for (; d < counters.size(); ++d) counters[d] += counts[d];
}

template <bool minterms>
void count_round(const BoundRows& terms, const std::size_t* offsets, std::size_t count,
                 std::span<std::int32_t> counters) {
  for (std::size_t d = 0; d < counters.size(); d += strip_bits) {
    Planes planes;
    planes.fill(hn::Zero(WordTag()));
    for (std::size_t done = 0; done < count; done += octet) {
      const std::size_t* next = offsets + done * terms.arity;
      auto bound = bind_octet<minterms>(&terms.rows->row(0)[d / word_bits], next, terms.arity);
      if constexpr (minterms) {
        const auto other =
            bind_octet<true>(&terms.complements->row(0)[d / word_bits], next, terms.arity);
        for (std::size_t j = 0; j < octet; ++j) bound[j] = bound[j] | other[j];
      }
      if (done + octet > count) {
        for (std::size_t j = 1; j < octet; ++j) {
          if (done + j >= count) bound[j] = hn::Zero(WordTag());
        }
      }
      add_octet(planes, bound);
    }
    add_planes(planes, std::bit_width(count),
               counters.subspan(d, std::min(strip_bits, counters.size() - d)));
  }
}

HWY_INLINE std::uint32_t angle_bits(const float* sums, float factor, const float* phase,
                                    const float* arc) {
  return collect_bits(FloatTag(), [&](std::size_t j) HWY_ATTR {
    const Floats angle =
        hn::LoadU(FloatTag(), sums + j) * splat(factor) + hn::LoadU(FloatTag(), phase + j);
    return hn::Abs(angle - hn::Round(angle)) <
           (arc == nullptr ? splat(0.25F) : hn::LoadU(FloatTag(), arc + j));
  });
}

/// The last, short block of a row, filled up with zeros.
template <class T>
std::array<T, 32> padded_block(const T* values, std::size_t count) {
  std::array<T, 32> block{};
  if (values != nullptr) std::copy_n(values, count, block.begin());
  return block;
}

}  // namespace

HWY_INLINE std::size_t differing(std::span<const Word> first, std::span<const Word> second) {
  const WordTag words;
  Words sum = hn::Zero(words);
  for (std::size_t i = 0; i < first.size(); i += word_lanes) {
    sum += hn::PopulationCount(hn::LoadU(words, &first[i]) ^ hn::LoadU(words, &second[i]));
  }
  return hn::GetLane(hn::SumOfLanes(words, sum));
}

void each_differing(const BitMatrix& rows, std::span<const Word> bits,
                    std::span<std::int32_t> counts) {
  const Word* row = rows.row(0).data();
  for (std::int32_t& count : counts) {
    count = static_cast<std::int32_t>(differing({row, bits.size()}, bits));
    row += bits.size();
  }
}

void count_bound(const BoundRows& terms, std::span<std::int32_t> counters) {
  const std::size_t total = terms.operands.size() / terms.arity;
  const std::size_t row_words = padded_words(terms.rows->dimensions());
  std::vector<std::size_t> offsets(std::min(round_up(total, octet), round_terms) * terms.arity);
  for (std::size_t first = 0; first < total; first += round_terms) {
    const std::size_t count = std::min(round_terms, total - first);
    for (std::size_t term = 0; term < count; ++term) {
      for (std::size_t i = 0; i < terms.arity; ++i) {
        const std::size_t row = i * terms.stride + terms.operands[(first + term) * terms.arity + i];
        offsets[(term / octet * terms.arity + i) * octet + term % octet] = row * row_words;
      }
    }
    (terms.complements == nullptr ? count_round<false> : count_round<true>)(terms, offsets.data(),
                                                                            count, counters);
  }
}

void counts_to_bits(std::span<const std::int32_t> counters, std::int32_t limit,
                    std::span<const Word> ties, std::span<Word> bits) {
  const auto above = [](const std::int32_t* block, std::int32_t bound) HWY_ATTR {
    return collect_bits(IntTag(), [&](std::size_t j) HWY_ATTR {
      return hn::LoadU(IntTag(), block + j) > hn::Set(IntTag(), bound);
    });
  };
  const auto decide = [&](const std::int32_t* block, std::size_t d) HWY_ATTR {
    if (ties.empty()) return above(block, limit);
    const auto tie = static_cast<std::uint32_t>(ties[d / word_bits] >> (d % word_bits));
    return above(block, limit) | (tie & above(block, limit - 1));
  };
  std::ranges::fill(bits.subspan(counters.size() / word_bits), 0);
  std::size_t d = 0;
  for (; d + 32 <= counters.size(); d += 32) store_bits(decide(&counters[d], d), bits.data(), d);
  if (const std::size_t left = counters.size() - d; left > 0) {
    store_bits(decide(padded_block(&counters[d], left).data(), d) & ((1U << left) - 1), bits.data(),
               d);
  }
}

void values_to_bits(std::span<const float> values, float limit, std::span<Word> bits) {
  const auto reached = [limit](const float* block) HWY_ATTR {
    return collect_bits(FloatTag(), [&](std::size_t j) HWY_ATTR {
      return hn::LoadU(FloatTag(), block + j) >= splat(limit);
    });
  };
  std::ranges::fill(bits.subspan(values.size() / word_bits), 0);
  std::size_t d = 0;
  for (; d + 32 <= values.size(); d += 32) store_bits(reached(&values[d]), bits.data(), d);
  if (const std::size_t left = values.size() - d; left > 0) {
    store_bits(reached(padded_block(&values[d], left).data()) & ((1U << left) - 1), bits.data(), d);
  }
}

void angles_to_bits(const Angles& angles, std::span<Word* const> queries, std::size_t first_bit) {
  for (std::size_t d = 0; d < angles.phase.size(); d += 32) {
    const std::size_t left = angles.phase.size() - d;
    const float* phase = &angles.phase[d];
    const float* arc = angles.arc.empty() ? nullptr : &angles.arc[d];
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const float* sums = angles.sums + i * angles.stride + d;
      const std::uint32_t bits =
          left >= 32 ? angle_bits(sums, angles.factors[i], phase, arc)
                     : angle_bits(padded_block(sums, left).data(), angles.factors[i],
                                  padded_block(phase, left).data(),
                                  arc == nullptr ? nullptr : padded_block(arc, left).data()) &
                           ((1U << left) - 1);
      store_bits(bits, queries[i], first_bit + d);
    }
  }
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(differing);
HWY_EXPORT(each_differing);
HWY_EXPORT(count_bound);
HWY_EXPORT(counts_to_bits);
HWY_EXPORT(values_to_bits);
HWY_EXPORT(angles_to_bits);

std::size_t count_differing(std::span<const Word> first, std::span<const Word> second) {
  return HWY_DYNAMIC_DISPATCH(differing)(first, second);
}

void count_differing(const BitMatrix& rows, std::span<const Word> bits,
                     std::span<std::int32_t> counts) {
  HWY_DYNAMIC_DISPATCH(each_differing)(rows, bits, counts);
}

void count_set_bits(const BoundRows& terms, std::span<std::int32_t> counters) {
  HWY_DYNAMIC_DISPATCH(count_bound)(terms, counters);
}

void compare_counts(std::span<const std::int32_t> counters, std::int32_t limit,
                    std::span<const Word> ties, std::span<Word> bits) {
  HWY_DYNAMIC_DISPATCH(counts_to_bits)(counters, limit, ties, bits);
}

void compare_values(std::span<const float> values, float limit, std::span<Word> bits) {
  HWY_DYNAMIC_DISPATCH(values_to_bits)(values, limit, bits);
}

void compare_angles(const Angles& angles, std::span<Word* const> queries, std::size_t first_bit) {
  HWY_DYNAMIC_DISPATCH(angles_to_bits)(angles, queries, first_bit);
}

}  // namespace hdxbar
#endif
