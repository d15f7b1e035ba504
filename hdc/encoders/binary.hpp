// The encoders that need nothing but bit operations: ID-level, n-gram and spatio-temporal.
//
// All three work in the same steps, which a chip can run one by one on rows that it has sensed:
//   1. list_terms()        a sample becomes terms, each a binding of rows of the item memory;
//   2. count_terms()       for each bundle of terms, a counter per dimension counts the set bits;
//   3. threshold_counts()  the counters become one hypervector for each bundle;
//   4. join_bundles()      these become the query. Only a signal has more than one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/encoders/interface.hpp"
#include "hdc/matrix.hpp"
#include "hdc/options.hpp"
#include "hdc/random.hpp"
#include "hdc/range.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

struct BinaryEncoder {
  EncoderKind kind = EncoderKind::ngram;
  /// The item memory. For text, a row for each symbol. Otherwise an identity row for each channel
  /// (a feature is a channel), and then the level rows, lowest first.
  BitMatrix items;
  std::vector<Word> tie_breaker;     ///< Decides where a counter is exactly at its threshold.
  std::size_t ngram = 1;             ///< Symbols, or time steps, that are bound together.
  Binding binding = Binding::exact;  ///< Only text may have two minterms.
  std::vector<char32_t> alphabet;    ///< The symbol of each row, ascending; the first is the space.
  std::vector<float> low;            ///< For each channel, the value of the lowest level,
  std::vector<float> high;           ///< and that of the highest.

  bool operator==(const BinaryEncoder&) const = default;
};

/// Draws the item memory for the alphabet, or the channels and their ranges, of `train`.
/// `options.encoder` is one of the three kinds.
BinaryEncoder fit_binary_encoder(const Schema& schema, const Samples& train,
                                 const ModelOptions& options, const RandomStream& random);

/// A sample as terms. Each bundle has the same number of them, and at least one.
struct Terms {
  std::size_t arity = 0;    ///< Operands in a term.
  std::size_t bundles = 1;  ///< The time steps of a signal, oldest first; otherwise 1.
  /// `arity` for each term: rows of the item memory. In text, operand i of a term is rotated by
  /// arity - 1 - i places.
  std::vector<std::uint32_t> operands;

  std::size_t size() const { return operands.size() / arity; }
  Range bundle(std::size_t index) const { return block_of(index, size() / bundles, size()); }
};

Terms list_terms(const BinaryEncoder& encoder, const Samples& samples, std::size_t index);

/// Item rows, laid out for count_terms() with every rotation that a term can ask for.
struct TermTable {
  BitMatrix rows;
  BitMatrix complements;   ///< Only for two minterms.
  std::size_t stride = 0;  ///< Operand i of a term is in row i * stride + its item row.
};

/// The table of the stored rows.
TermTable make_term_table(const BinaryEncoder& encoder);
/// The table of rows as they were sensed. Only two minterms read `complements`, which stands for
/// the negation of `items`.
TermTable make_term_table(const BinaryEncoder& encoder, const BitMatrix& items,
                          const BitMatrix& complements);

/// Adds to counters[d] the number of terms in `range` that have bit d set. There is one counter for
/// each dimension.
void count_terms(const TermTable& table, const Terms& terms, Range range,
                 std::span<std::int32_t> counters);

/// Sets the bits whose counter exceeds what `term_count` random terms give on average: a half of
/// them, or a share of 2^(1 - n) for two minterms.
void threshold_counts(const BinaryEncoder& encoder, std::span<const std::int32_t> counters,
                      std::size_t term_count, std::span<Word> bits);

/// The query for thresholded bundles, one in each row: the majority of their n-grams.
void join_bundles(const BinaryEncoder& encoder, const BitMatrix& bundles, std::span<Word> query);

/// All four steps, for every sample.
BitMatrix encode(const BinaryEncoder& encoder, const TermTable& table, const Samples& samples);

// The interface of every encoder.
BinaryEncoder fit_binary(const EncoderTask& task);
BinaryEncoder read_binary(ArrayReader& reader, EncoderKind kind, std::size_t dimensions);
EncoderShape encoder_shape(const BinaryEncoder& encoder);
BitMatrix encode_samples(const BinaryEncoder& encoder, const Samples& samples);
void add_arrays(const BinaryEncoder& encoder, NamedArrays& arrays);
void add_images(const BinaryEncoder& encoder, const Samples& golden, ImageSet& images);

}  // namespace hdxbar
