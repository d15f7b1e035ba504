#include <algorithm>

#include "hdc/exchange/arrays.hpp"

namespace hdxbar {
namespace {

void add_cascade(NamedArrays& arrays, const Cascade& cascade) {
  const std::span<const float> weights = cascade.weights.values();
  arrays["weights"] = {{cascade.weights.rows(), cascade.weights.columns()},
                       std::vector<float>(weights.begin(), weights.end())};
  std::vector<std::int32_t> branches(cascade.branches.size());
  std::ranges::transform(cascade.branches, branches.begin(), branch_code);
  arrays["branches"] = vector_array(std::move(branches));
  std::vector<std::int32_t> sizes;
  std::vector<float> margins;
  for (const CascadeNode& node : cascade.nodes) {
    sizes.push_back(static_cast<std::int32_t>(node.vectors.size()));
    margins.push_back(node.margin);
  }
  arrays["node_sizes"] = vector_array(std::move(sizes));
  arrays["margins"] = vector_array(std::move(margins));
  arrays["weight_levels"] = scalar_array(static_cast<std::int64_t>(cascade.levels));
  arrays["unipolar"] = scalar_array(static_cast<std::uint8_t>(cascade.unipolar));
}

}  // namespace

NamedArrays to_arrays(const Encoder& encoder, const Cascade& cascade) {
  NamedArrays arrays;
  arrays["encoder"] = scalar_array(std::string(name_of(kind_of(encoder), encoder_names)));
  encoder.to_arrays(arrays);
  add_cascade(arrays, cascade);
  return arrays;
}

}  // namespace hdxbar
