#include <algorithm>

#include "hdc/exchange/arrays.hpp"

namespace hdxbar {
namespace {

template <class T>
Array listed(std::vector<T> values) {
  return {{values.size()}, std::move(values)};
}

template <class T>
Array single(T value) {
  return {{}, std::vector<T>{std::move(value)}};
}

void append_bits(std::vector<std::uint8_t>& values, std::span<const Word> row, std::size_t count) {
  for (std::size_t d = 0; d < count; ++d) values.push_back(test_bit(row, d) ? 1 : 0);
}

void add_encoder(NamedArrays& arrays, const CosineEncoder& encoder) {
  const PanelMatrix& base = encoder.base;
  std::vector<std::int16_t> codes(base.rows() * base.columns());
  for (std::size_t f = 0; f < base.rows(); ++f) {
    for (std::size_t d = 0; d < base.columns(); ++d) codes[f * base.columns() + d] = base(f, d);
  }
  arrays["base"] = {{base.rows(), base.columns()}, std::move(codes)};
  arrays["centre"] = listed(encoder.centre);
  arrays["scale"] = listed(encoder.scale);
  arrays["gain"] = single(encoder.gain);
  arrays["phase"] = listed(encoder.phase);
  if (!encoder.arc.empty()) arrays["arc"] = listed(encoder.arc);
  if (encoder.fences.empty()) return;
  std::vector<float> low(encoder.fences.size());
  std::vector<float> high(encoder.fences.size());
  std::ranges::transform(encoder.fences, low.begin(), &Fence::low);
  std::ranges::transform(encoder.fences, high.begin(), &Fence::high);
  arrays["low"] = listed(std::move(low));
  arrays["high"] = listed(std::move(high));
}

void add_encoder(NamedArrays& arrays, const BinaryEncoder& encoder) {
  const std::size_t dimensions = encoder.items.dimensions();
  std::vector<std::uint8_t> items;
  for (std::size_t row = 0; row < encoder.items.rows(); ++row) {
    append_bits(items, encoder.items.row(row), dimensions);
  }
  arrays["items"] = {{encoder.items.rows(), dimensions}, std::move(items)};
  std::vector<std::uint8_t> ties;
  append_bits(ties, encoder.tie_breaker, dimensions);
  arrays["tie_breaker"] = listed(std::move(ties));
  if (encoder.kind != EncoderKind::id_level) {
    arrays["ngram"] = single(static_cast<std::int32_t>(encoder.ngram));
  }
  if (encoder.kind == EncoderKind::ngram) {
    arrays["alphabet"] =
        listed(std::vector<std::uint32_t>(encoder.alphabet.begin(), encoder.alphabet.end()));
    arrays["binding"] = single(std::string(name_of(encoder.binding, binding_names)));
  } else {
    arrays["low"] = listed(encoder.low);
    arrays["high"] = listed(encoder.high);
  }
}

void add_cascade(NamedArrays& arrays, const Cascade& cascade) {
  const std::span<const float> weights = cascade.weights.values();
  arrays["weights"] = {{cascade.weights.rows(), cascade.weights.columns()},
                       std::vector<float>(weights.begin(), weights.end())};
  std::vector<std::int32_t> branches(cascade.branches.size());
  std::ranges::transform(cascade.branches, branches.begin(), branch_code);
  arrays["branches"] = listed(std::move(branches));
  std::vector<std::int32_t> sizes;
  std::vector<float> margins;
  for (const CascadeNode& node : cascade.nodes) {
    sizes.push_back(static_cast<std::int32_t>(node.vectors.size()));
    margins.push_back(node.margin);
  }
  arrays["node_sizes"] = listed(std::move(sizes));
  arrays["margins"] = listed(std::move(margins));
  arrays["weight_levels"] = single(static_cast<std::int64_t>(cascade.levels));
  arrays["unipolar"] = single(static_cast<std::uint8_t>(cascade.unipolar));
}

}  // namespace

NamedArrays to_arrays(const Encoder& encoder, const Cascade& cascade) {
  NamedArrays arrays;
  arrays["encoder"] = single(std::string(name_of(kind_of(encoder), encoder_names)));
  std::visit([&](const auto& held) { add_encoder(arrays, held); }, encoder);
  add_cascade(arrays, cascade);
  return arrays;
}

}  // namespace hdxbar
