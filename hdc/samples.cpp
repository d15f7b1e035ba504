#include "hdc/samples.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "hdc/random.hpp"

namespace hdxbar {

Samples select(const Samples& samples, std::span<const std::size_t> indices) {
  Samples chosen;
  if (samples.texts.empty()) chosen.features = {indices.size(), samples.features.columns()};
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (samples.texts.empty()) {
      std::ranges::copy(samples.features.row(indices[i]), chosen.features.row(i).begin());
    } else {
      chosen.texts.push_back(samples.texts[indices[i]]);
    }
    if (!samples.labels.empty()) chosen.labels.push_back(samples.labels[indices[i]]);
  }
  return chosen;
}

Split stratified_split(std::span<const Label> labels, double share, const RandomStream& random) {
  std::map<Label, std::vector<std::size_t>> members;
  for (const std::size_t index : random.permutation(labels.size())) {
    members[labels[index]].push_back(index);
  }
  Split split;
  std::size_t seen = 0;
  for (const auto& [label, indices] : members) {
    // Rounding the running total keeps the overall share right when classes are small.
    const auto due = [&] { return std::lround(share * static_cast<double>(seen)); };
    const auto before = due();
    seen += indices.size();
    const auto cut = indices.begin() + std::min(due() - before, std::ssize(indices) - 1);
    split.held_out.insert(split.held_out.end(), indices.begin(), cut);
    split.kept.insert(split.kept.end(), cut, indices.end());
  }
  std::ranges::sort(split.kept);
  std::ranges::sort(split.held_out);
  return split;
}

double agreement(std::span<const Label> first, std::span<const Label> second) {
  std::size_t same = 0;
  for (std::size_t i = 0; i < first.size(); ++i) same += first[i] == second[i] ? 1 : 0;
  return first.empty() ? 0 : static_cast<double>(same) / static_cast<double>(first.size());
}

}  // namespace hdxbar
