// The binary encoders as the arrays of a model file, and as memory images.
#include <fmt/format.h>

#include <algorithm>

#include "hdc/encoders/binary.hpp"
#include "hdc/encoders/text.hpp"
#include "hdc/error.hpp"
#include "hdc/exchange/array_reader.hpp"
#include "hdc/exchange/images.hpp"

namespace hdxbar {
namespace {

void read_alphabet(ArrayReader& reader, BinaryEncoder& encoder) {
  const auto letters = reader.integers("alphabet", encoder.items.rows(), U' ', 0x10FFFF);
  require(letters.size() <= max_alphabet && letters[0] == ' ' &&
              std::ranges::adjacent_find(letters, std::greater_equal()) == letters.end(),
          fmt::format("array 'alphabet' must ascend from the space, 32, through at most {} symbols",
                      max_alphabet));
  encoder.alphabet.assign(letters.begin(), letters.end());
  if (reader.has("binding")) {
    encoder.binding = value_named<Binding>(reader.texts("binding", 1)[0], binding_names);
  }
}

void append_bits(std::vector<std::uint8_t>& values, std::span<const Word> row, std::size_t count) {
  for (std::size_t d = 0; d < count; ++d) values.push_back(test_bit(row, d) ? 1 : 0);
}

}  // namespace

BinaryEncoder read_binary(ArrayReader& reader, EncoderKind kind, std::size_t dimensions) {
  BinaryEncoder encoder{.kind = kind, .items = reader.bits("items", dimensions, false)};
  const BitMatrix ties = reader.bits("tie_breaker", dimensions, true);
  encoder.tie_breaker.assign(ties.row(0).begin(), ties.row(0).end());
  if (kind != EncoderKind::id_level) encoder.ngram = reader.integers("ngram", 1, 1, max_ngram)[0];
  if (kind == EncoderKind::ngram) {
    read_alphabet(reader, encoder);
    return encoder;
  }
  encoder.low = reader.floats("low", ArrayReader::any);
  encoder.high = reader.floats("high", encoder.low.size());
  check_ranges(encoder.low, encoder.high);
  require(encoder.items.rows() >= encoder.low.size() + 2,
          fmt::format("array 'items' has {} rows, but needs one for each of {} channels and 2 or "
                      "more levels",
                      encoder.items.rows(), encoder.low.size()));
  return encoder;
}

void add_arrays(const BinaryEncoder& encoder, NamedArrays& arrays) {
  const std::size_t dimensions = encoder.items.dimensions();
  std::vector<std::uint8_t> items;
  for (std::size_t row = 0; row < encoder.items.rows(); ++row) {
    append_bits(items, encoder.items.row(row), dimensions);
  }
  arrays["items"] = {{encoder.items.rows(), dimensions}, std::move(items)};
  std::vector<std::uint8_t> ties;
  append_bits(ties, encoder.tie_breaker, dimensions);
  arrays["tie_breaker"] = vector_array(std::move(ties));
  if (encoder.kind != EncoderKind::id_level) {
    arrays["ngram"] = scalar_array(static_cast<std::int32_t>(encoder.ngram));
  }
  if (encoder.kind == EncoderKind::ngram) {
    arrays["alphabet"] =
        vector_array(std::vector<std::uint32_t>(encoder.alphabet.begin(), encoder.alphabet.end()));
    arrays["binding"] = scalar_array(std::string(name_of(encoder.binding, binding_names)));
  } else {
    arrays["low"] = vector_array(encoder.low);
    arrays["high"] = vector_array(encoder.high);
  }
}

void add_images(const BinaryEncoder& encoder, const Samples& golden, ImageSet& images) {
  images.add(bit_image("items", "the item memory", encoder.items));
  images.add(
      {"tie_breaker", "the tie-breaking vector", 1, encoder.items.dimensions(), 1,
       [&](std::size_t /*word*/, std::size_t d) { return test_bit(encoder.tie_breaker, d); }});
  std::vector<std::size_t> counts;
  std::vector<std::uint32_t> operands;
  std::size_t arity = 1;
  std::size_t bundles = 1;
  for (std::size_t i = 0; i < golden.size(); ++i) {
    const Terms terms = list_terms(encoder, golden, i);
    operands.insert(operands.end(), terms.operands.begin(), terms.operands.end());
    counts.push_back(terms.size());
    arity = terms.arity;
    bundles = terms.bundles;
  }
  images.add({"terms", "the item rows that each term binds, query after query",
              operands.size() / arity, arity, 32,
              [&](std::size_t term, std::size_t i) { return operands[term * arity + i]; }});
  images.add({"term_counts", "the number of terms in each query", counts.size(), 1, 32,
              [&](std::size_t query, std::size_t /*field*/) { return counts[query]; }});
  images.define("ITEMS", encoder.items.rows());
  images.define("TERMS", operands.size() / arity);
  images.define("ARITY", arity);
  images.define("ROTATES", encoder.kind == EncoderKind::ngram ? 1 : 0);
  images.define("TWO_MINTERMS", encoder.binding == Binding::two_minterm ? 1 : 0);
  images.define("BUNDLES", bundles);
  images.define("NGRAM", encoder.ngram);
  images.add_encoder_check("binary_check.sv");
}

}  // namespace hdxbar
