#include "hdc/training/examples.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "hdc/algebra/packed.hpp"
#include "hdc/parallel.hpp"
#include "hdc/simd/bits.hpp"

namespace hdxbar {

Examples all_examples(const BitMatrix& queries, std::span<const Label> labels,
                      std::size_t classes) {
  Examples examples{
      &queries, std::vector<std::uint32_t>(labels.size()), {labels.begin(), labels.end()}, classes};
  std::ranges::iota(examples.rows, 0U);
  return examples;
}

Examples select(const Examples& examples, std::span<const std::size_t> indices) {
  Examples chosen{.queries = examples.queries, .outputs = examples.outputs};
  for (const std::size_t index : indices) {
    chosen.rows.push_back(examples.rows[index]);
    chosen.targets.push_back(examples.targets[index]);
  }
  return chosen;
}

Examples retarget(const Examples& examples, std::span<const Label> output_of, std::size_t outputs) {
  Examples chosen{.queries = examples.queries, .outputs = outputs};
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (const Label output = output_of[examples.targets[i]]; output >= 0) {
      chosen.rows.push_back(examples.rows[i]);
      chosen.targets.push_back(output);
    }
  }
  return chosen;
}

Matrix<float> sum_by_target(const Examples& examples) {
  std::vector<std::vector<std::uint32_t>> members(examples.outputs);
  for (std::size_t i = 0; i < examples.size(); ++i) {
    members[examples.targets[i]].push_back(examples.rows[i]);
  }
  Matrix<float> sums(examples.outputs, examples.dimensions());
  parallel_for(examples.outputs, [&](std::size_t output) {
    if (examples.queries->code().bits > 1) {
      std::vector<float> values(examples.dimensions());
      for (const std::uint32_t row : members[output]) {
        unpack_values(*examples.queries, row, values);
        std::ranges::transform(sums.row(output), values, sums.row(output).begin(), std::plus());
      }
      return;
    }
    std::vector<std::int32_t> counters(examples.dimensions());
    count_set_bits({.rows = examples.queries, .operands = members[output]}, counters);
    const auto total = std::ssize(members[output]);
    std::ranges::transform(counters, sums.row(output).begin(),
                           [&](std::int64_t set) { return static_cast<float>(2 * set - total); });
  });
  return sums;
}

Validation hold_out(const Examples& examples, const Split& split) {
  Examples held = select(examples, split.held_out);
  return {select(examples, split.kept), select_rows(*examples.queries, held.rows),
          std::move(held.targets)};
}

Split validation_split(std::span<const Label> labels, SampleKind kind, double share,
                       const RandomStream& random) {
  Split split = stratified_split(labels, share, random);
  if (kind != SampleKind::signal) return split;

  std::map<Label, std::size_t> to_keep;
  for (const std::size_t index : split.kept) ++to_keep[labels[index]];
  split = {};
  for (std::size_t index = 0; index < labels.size(); ++index) {
    std::size_t& left = to_keep[labels[index]];
    (left > 0 ? split.kept : split.held_out).push_back(index);
    left -= left > 0 ? 1 : 0;
  }
  return split;
}

}  // namespace hdxbar
