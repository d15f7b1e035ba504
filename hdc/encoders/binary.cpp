#include "hdc/encoders/binary.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/algebra/packed.hpp"
#include "hdc/encoders/text.hpp"
#include "hdc/error.hpp"
#include "hdc/outliers.hpp"
#include "hdc/parallel.hpp"
#include "hdc/simd/bits.hpp"

namespace hdxbar {
namespace {

void find_ranges(BinaryEncoder& encoder, const Samples& train, std::size_t channels) {
  const std::span<const float> values = train.features.values();
  encoder.low.assign(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(channels));
  encoder.high = encoder.low;
  for (std::size_t step = 0; step < values.size(); step += channels) {
    for (std::size_t c = 0; c < channels; ++c) {
      encoder.low[c] = std::min(encoder.low[c], values[step + c]);
      encoder.high[c] = std::max(encoder.high[c], values[step + c]);
    }
  }
  const std::vector<Fence> fences = find_fences(values, channels, train.labels);
  for (std::size_t c = 0; c < channels; ++c) {
    encoder.low[c] = fences[c].hold(encoder.low[c]);
    encoder.high[c] = fences[c].hold(encoder.high[c]);
  }
}

/// Each level after the row `first` flips fresh bits of the one before, so that the distance of two
/// levels is proportional to their difference, and the two ends are orthogonal.
void derive_levels(BitMatrix& items, std::size_t first, const RandomStream& random) {
  const std::vector<std::size_t> order = random.permutation(items.dimensions());
  const std::size_t steps = items.rows() - first - 1;
  std::size_t flipped = 0;
  for (std::size_t level = 1; level <= steps; ++level) {
    const std::span<Word> row = items.row(first + level);
    std::ranges::copy(items.row(first + level - 1), row.begin());
    for (; flipped < level * (order.size() / 2) / steps; ++flipped) flip_bit(row, order[flipped]);
  }
}

/// Every run of `ngram` neighbours is a term.
Terms sliding_terms(std::span<const std::uint32_t> rows, std::size_t ngram) {
  Terms terms{.arity = ngram};
  terms.operands.resize((rows.size() - ngram + 1) * ngram);
  for (std::size_t term = 0; term + ngram <= rows.size(); ++term) {
    for (std::size_t i = 0; i < ngram; ++i) terms.operands[term * ngram + i] = rows[term + i];
  }
  return terms;
}

Terms channel_terms(const BinaryEncoder& encoder, std::span<const float> values) {
  const std::size_t channels = encoder.low.size();
  const auto top = static_cast<double>(encoder.items.rows() - channels - 1);
  Terms terms{.arity = 2, .bundles = values.size() / channels};
  terms.operands.reserve(2 * values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t c = i % channels;
    const double span = double{encoder.high[c]} - encoder.low[c];
    const double share = span > 0 ? (double{values[i]} - encoder.low[c]) / span : 0;
    terms.operands.push_back(c);
    terms.operands.push_back(channels + std::lrint(std::clamp(share, 0.0, 1.0) * top));
  }
  return terms;
}

/// A copy of `rows` for each operand of an n-gram, rotated as that operand is.
BitMatrix rotations(const BitMatrix& rows, std::size_t ngram) {
  BitMatrix table(ngram * rows.rows(), rows.dimensions());
  for (std::size_t i = 0; i < ngram; ++i) {
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      rotate_bits(rows.row(row), rows.dimensions(), ngram - 1 - i,
                  table.row(i * rows.rows() + row));
    }
  }
  return table;
}

}  // namespace

BinaryEncoder fit_binary_encoder(const Schema& schema, const Samples& train,
                                 const ModelOptions& options, const RandomStream& random) {
  BinaryEncoder encoder{.kind = options.encoder};
  std::size_t channels = train.features.columns();
  if (encoder.kind == EncoderKind::ngram) {
    encoder.ngram = options.ngram;
    encoder.binding = options.binding;
    encoder.alphabet = find_alphabet(train.texts);
    encoder.items = {encoder.alphabet.size(), options.dimensions};
  } else {
    if (encoder.kind == EncoderKind::spatio_temporal) {
      encoder.ngram = std::min(options.ngram, schema.window);
      channels /= schema.window;
    }
    find_ranges(encoder, train, channels);
    encoder.items = {channels + options.levels, options.dimensions};
  }
  for (std::size_t row = 0; row < encoder.items.rows(); ++row) {
    draw_bits(random.fork("items").fork(row), options.dimensions, encoder.items.row(row));
  }
  if (encoder.kind != EncoderKind::ngram) {
    derive_levels(encoder.items, channels, random.fork("levels"));
  }
  encoder.tie_breaker.resize(padded_words(options.dimensions));
  draw_bits(random.fork("ties"), options.dimensions, encoder.tie_breaker);
  return encoder;
}

Terms list_terms(const BinaryEncoder& encoder, const Samples& samples, std::size_t index) {
  if (encoder.kind != EncoderKind::ngram) {
    return channel_terms(encoder, samples.features.row(index));
  }
  std::vector<std::uint32_t> symbols = to_symbols(encoder.alphabet, samples.texts[index]);
  symbols.resize(std::max(symbols.size(), encoder.ngram));  // A short text is filled with spaces.
  return sliding_terms(symbols, encoder.ngram);
}

TermTable make_term_table(const BinaryEncoder& encoder) {
  BitMatrix complements;
  if (encoder.binding == Binding::two_minterm) complements = encoder.items;
  for (std::size_t row = 0; row < complements.rows(); ++row) {
    for (Word& word : complements.row(row)) word = ~word;
    clear_padding(complements.row(row), complements.dimensions());
  }
  return make_term_table(encoder, encoder.items, complements);
}

TermTable make_term_table(const BinaryEncoder& encoder, const BitMatrix& items,
                          const BitMatrix& complements) {
  if (encoder.kind != EncoderKind::ngram) return {.rows = items};
  TermTable table{.rows = rotations(items, encoder.ngram), .stride = items.rows()};
  if (encoder.binding == Binding::two_minterm) {
    table.complements = rotations(complements, encoder.ngram);
  }
  return table;
}

void count_terms(const TermTable& table, const Terms& terms, Range range,
                 std::span<std::int32_t> counters) {
  const std::span operands(terms.operands);
  count_set_bits(
      {&table.rows, table.complements.rows() == 0 ? nullptr : &table.complements, table.stride,
       terms.arity, operands.subspan(range.begin * terms.arity, range.size() * terms.arity)},
      counters);
}

void threshold_counts(const BinaryEncoder& encoder, std::span<const std::int32_t> counters,
                      std::size_t term_count, std::span<Word> bits) {
  const std::size_t shift = encoder.binding == Binding::two_minterm ? encoder.ngram - 1 : 1;
  threshold_share(counters, term_count, shift, encoder.tie_breaker, bits);
}

void join_bundles(const BinaryEncoder& encoder, const BitMatrix& bundles, std::span<Word> query) {
  if (bundles.rows() == 1) {
    std::ranges::copy(bundles.row(0), query.begin());
    return;
  }
  std::vector<std::uint32_t> steps(bundles.rows());
  for (std::size_t step = 0; step < steps.size(); ++step) steps[step] = step;
  const Terms ngrams = sliding_terms(steps, encoder.ngram);
  const TermTable table{.rows = rotations(bundles, encoder.ngram), .stride = bundles.rows()};
  std::vector<std::int32_t> counters(bundles.dimensions());
  count_terms(table, ngrams, ngrams.bundle(0), counters);
  threshold_counts(encoder, counters, ngrams.size(), query);
}

BitMatrix encode(const BinaryEncoder& encoder, const TermTable& table, const Samples& samples) {
  const std::size_t dimensions = encoder.items.dimensions();
  BitMatrix queries(samples.size(), dimensions);
  parallel_blocks(samples.size(), 32, [&](Range block) {
    AlignedVector<std::int32_t> counters(dimensions);
    for (std::size_t i = block.begin; i < block.end; ++i) {
      const Terms terms = list_terms(encoder, samples, i);
      BitMatrix bundles(terms.bundles, dimensions);
      for (std::size_t b = 0; b < terms.bundles; ++b) {
        std::ranges::fill(counters, 0);
        count_terms(table, terms, terms.bundle(b), counters);
        threshold_counts(encoder, counters, terms.bundle(b).size(), bundles.row(b));
      }
      join_bundles(encoder, bundles, queries.row(i));
    }
  });
  return queries;
}

BinaryEncoder fit_binary(const EncoderTask& task) {
  return fit_binary_encoder(task.schema, task.train, task.options, task.random);
}

EncoderShape encoder_shape(const BinaryEncoder& encoder) {
  EncoderShape shape{.kind = encoder.kind,
                     .dimensions = encoder.items.dimensions(),
                     .items = encoder.items.rows(),
                     .width = encoder.low.size()};
  if (encoder.kind == EncoderKind::ngram) shape.input = SampleKind::text;
  if (encoder.kind == EncoderKind::spatio_temporal) {
    shape.input = SampleKind::signal;
    shape.least_steps = encoder.ngram;
  }
  return shape;
}

BitMatrix encode_samples(const BinaryEncoder& encoder, const Samples& samples) {
  return encode(encoder, make_term_table(encoder), samples);
}

}  // namespace hdxbar
