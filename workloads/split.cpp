#include "workloads/split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "hdc/error.hpp"
#include "hdc/random.hpp"
#include "workloads/schema.hpp"

namespace hdxbar {
namespace {

std::vector<Label> own_labels(const Records& records) {
  return places_in(sorted_distinct(records.labels), records.labels);
}

/// The von Neumann ratio of one column: the mean squared step between neighbouring rows of a class,
/// over twice the variance within classes. It is 1 - r for a lag-one autocorrelation of r.
/// Wild values are passed over, since one of them would outweigh all other steps and scatter.
double roughness(const Records& records, std::size_t column, std::span<const Label> labels) {
  const Matrix<float>& numbers = records.numbers;
  struct Moments {
    double count = 0;
    double mean = 0;
  };
  std::vector<Moments> classes(*std::ranges::max_element(labels) + 1);
  double scatter = 0;
  double freedom = 0;
  double steps = 0;
  double step_count = 0;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const double value = numbers(row, column);
    if (labels[row] == no_label || !records.is_ordinary(row, column)) continue;
    auto& [count, mean] = classes[labels[row]];
    const double deviation = value - mean;  // Welford's update.
    freedom += count > 0 ? 1 : 0;
    mean += deviation / ++count;
    scatter += deviation * (value - mean);
    if (row > 0 && labels[row - 1] == labels[row] && records.is_ordinary(row - 1, column)) {
      steps += std::pow(value - numbers(row - 1, column), 2);
      ++step_count;
    }
  }
  return step_count < 100 || scatter == 0 ? NAN : steps / step_count / (2 * scatter / freedom);
}

/// Whether most columns have an autocorrelation above 0.7. Sorting by a column or two does not
/// give that; independent rows give 0, to within 0.1 on the 100 steps that are asked for.
bool runs_in_time(const Records& records, std::span<const Label> labels) {
  const std::size_t columns = records.numbers.columns();
  int balance = 0;
  for (std::size_t i = 0; i < columns; i += divide_up(columns, 32)) {
    const double ratio = roughness(records, i, labels);
    if (!std::isnan(ratio)) balance += ratio < 0.3 ? 1 : -1;
  }
  return balance > 0;
}

Samples windows(const Samples& steps, std::span<const std::size_t> rows, const Schema& schema,
                std::string_view source) {
  const auto label = [&](std::size_t row) { return steps.labels.empty() ? 0 : steps.labels[row]; };
  std::vector<std::size_t> ends;
  std::size_t run = 0;  // Rows up to this one that are neighbours and share a label.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool joined = i > 0 && rows[i - 1] + 1 == rows[i] && label(rows[i - 1]) == label(rows[i]);
    run = joined ? run + 1 : 1;
    if (rows[i] % schema.stride == 0 && run > (schema.window - 1) * schema.stride &&
        label(rows[i]) != no_label) {
      ends.push_back(rows[i]);
    }
  }
  if (ends.empty()) {
    throw InputError(fmt::format(
        "{}: no window of {} steps, {} row(s) apart, keeps one label; lower data.window or "
        "data.stride",
        source, schema.window, schema.stride));
  }
  const std::size_t channels = steps.features.columns();
  check_shape(ends.size(), schema.window * channels, source);
  Samples samples{.features = {ends.size(), schema.window * channels}};
  for (std::size_t i = 0; i < ends.size(); ++i) {
    for (std::size_t step = 0; step < schema.window; ++step) {
      const std::size_t row = ends[i] - (schema.window - 1 - step) * schema.stride;
      std::ranges::copy(steps.features.row(row), &samples.features(i, step * channels));
    }
    if (!steps.labels.empty()) samples.labels.push_back(label(ends[i]));
  }
  return samples;
}

}  // namespace

Split ordered_split(const Records& records, double share) {
  const std::vector<Label> labels = own_labels(records);
  std::map<Label, long> to_keep;
  for (const Label label : labels) ++to_keep[label];
  for (auto& [label, count] : to_keep) {
    count = std::max(1L, count - std::lround(share * static_cast<double>(count)));
  }
  Split split;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    (to_keep[labels[row]]-- > 0 ? split.kept : split.held_out).push_back(row);
  }
  return split;
}

Split split_records(Records& records, const DataOptions& options, bool is_signal,
                    std::uint64_t seed) {
  if (is_signal && options.split == SplitRule::random) {
    throw InputError(
        "data.split = random would test on windows that overlap the training windows; use ordered, "
        "or give data.test");
  }
  const std::vector<Label> labels = own_labels(records);
  const bool in_time = options.split == SplitRule::automatic && !is_signal &&
                       !records.holds_recordings() && runs_in_time(records, labels);
  const bool ordered = is_signal || in_time || options.split == SplitRule::ordered;
  records.notes.push_back(fmt::format(
      "{}: the test samples are {} {:.4g}% of each class{}", records.source,
      ordered ? "the last" : "a random", 100 * options.test_share,
      in_time ? ", because its rows run like a time series (see data.split and data.window)" : ""));
  return ordered ? ordered_split(records, options.test_share)
                 : stratified_split(labels, options.test_share, RandomStream(seed).fork("split"));
}

Samples gather(const Samples& samples, std::span<const std::size_t> rows, const Schema& schema,
               std::string_view source) {
  if (schema.kind == SampleKind::signal) return windows(samples, rows, schema, source);
  std::vector<std::size_t> labelled(rows.begin(), rows.end());
  if (!samples.labels.empty()) {
    std::erase_if(labelled, [&](std::size_t row) { return samples.labels[row] == no_label; });
  }
  return select(samples, labelled);
}

}  // namespace hdxbar
