#include "workloads/recordings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/grid_records.hpp"

namespace hdxbar {
namespace {

/// An array of three axes as one row for each time step.
class StepGrid final : public Grid {
 public:
  StepGrid(const Array& array, const std::string& name, bool samples_last, Layout layout)
      : array_(array) {
    const std::vector<std::size_t>& shape = array.shape;
    const std::array<std::size_t, 3> strides{shape[1] * shape[2], shape[2], 1};
    const std::size_t sample_axis = samples_last ? 2 : 0;
    std::size_t step_axis = samples_last ? 0 : 1;
    std::size_t channel_axis = step_axis + 1;
    if (layout == Layout::channels_first) std::swap(step_axis, channel_axis);
    source = name;
    steps = shape[step_axis];
    rows = shape[sample_axis] * steps;
    columns = shape[channel_axis];
    strides_ = {strides[sample_axis], strides[step_axis], strides[channel_axis]};
  }

  std::optional<double> number(std::size_t row, std::size_t column) const override {
    return array_.number(row / steps * strides_[0] + row % steps * strides_[1] +
                         column * strides_[2]);
  }
  std::string word(std::size_t row, std::size_t column) const override {
    return canonical_word(fmt::format("{}", number(row, column).value_or(NAN)));
  }

  std::size_t steps = 0;

 private:
  const Array& array_;
  std::array<std::size_t, 3> strides_{};
};

/// Makes records that have a row for each step into one record for each recording.
Records grouped(Records records, std::vector<std::size_t> starts) {
  require(records.texts.empty(), records.source + " holds recordings, which are not texts");
  records.starts = std::move(starts);
  return records;
}

void check_kind(const std::string& source, const Request& request) {
  require(
      request.schema == nullptr || request.schema->kind == SampleKind::signal,
      source + " holds recordings of several channels or lengths, but the training data does not");
}

std::ranges::minmax_result<std::size_t> length_range(std::span<const std::size_t> starts) {
  std::ranges::minmax_result<std::size_t> range{starts.back(), 0};
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    range.min = std::min(range.min, starts[i + 1] - starts[i]);
    range.max = std::max(range.max, starts[i + 1] - starts[i]);
  }
  return range;
}

/// Linear interpolation at evenly spaced times, from the first step to the last.
void resample(const Matrix<float>& steps, Range recording, std::span<float> sample) {
  const std::size_t channels = steps.columns();
  const std::size_t intervals = std::max<std::size_t>(sample.size() / channels - 1, 1);
  for (std::size_t step = 0; step * channels < sample.size(); ++step) {
    const std::size_t scaled = step * (recording.end - recording.begin - 1);
    const std::size_t before = recording.begin + scaled / intervals;
    const std::size_t after = std::min(before + 1, recording.end - 1);
    const double share = static_cast<double>(scaled % intervals) / static_cast<double>(intervals);
    for (std::size_t i = 0; i < channels; ++i) {
      sample[step * channels + i] =
          static_cast<float>(std::lerp(double{steps(before, i)}, double{steps(after, i)}, share));
    }
  }
}

}  // namespace

void Recordings::add(std::span<const std::vector<double>> series, const std::string& place) {
  if (size() == 0) channels = series.size();
  if (series.size() != channels) {
    throw InputError(fmt::format("{}: the recording has {} channel(s), but the first has {}", place,
                                 series.size(), channels));
  }
  require(channels > 0 && !series.front().empty(), place + ": the recording has no values");
  const std::size_t steps = series.front().size();
  for (const std::vector<double>& channel : series) {
    if (channel.size() == steps) continue;
    throw InputError(fmt::format(
        "{}: the recording has channels of {} and of {} steps; resample them to one length", place,
        steps, channel.size()));
  }
  for (std::size_t step = 0; step < steps; ++step) {
    for (const std::vector<double>& channel : series) values.push_back(channel[step]);
  }
  starts.push_back(starts.back() + steps);
}

bool wants_signal(const Request& request) {
  const DataOptions& options = request.options;
  if (request.schema != nullptr) return request.schema->kind == SampleKind::signal;
  return options.wants_signals || options.window > 0 || options.steps > 0 ||
         options.layout != Layout::automatic;
}

Records recording_records(Recordings recordings, const std::string& source,
                          const Request& request) {
  check_shape(recordings.size(), 1, source);
  const Request unlabelled = request.with(LabelUse::elsewhere);
  const auto [shortest, longest] = length_range(recordings.starts);
  if (recordings.channels == 1 && shortest == longest && !wants_signal(request)) {
    return array_records({{recordings.size(), longest}, std::move(recordings.values)}, source,
                         unlabelled);
  }
  check_kind(source, request);
  const Array steps{{recordings.starts.back(), recordings.channels}, std::move(recordings.values)};
  return grouped(array_records(steps, source, unlabelled), std::move(recordings.starts));
}

Records recording_records(const Array& array, const std::string& source, const Request& request,
                          bool samples_last) {
  if (array.shape.size() != 3 || array.get_if<std::string>() != nullptr) {
    throw InputError(fmt::format("{} has the shape ({}); recordings are numbers along three axes",
                                 source, fmt::join(array.shape, ", ")));
  }
  check_kind(source, request);
  const StepGrid grid(array, source, samples_last, request.options.layout);
  Records records = grid_records(grid, request.with(LabelUse::elsewhere));
  if (grid.columns > grid.steps && request.options.layout == Layout::automatic) {
    records.notes.push_back(source +
                            " has more channels than steps; if its last axis is time, set "
                            "data.layout to channels-first");
  }
  std::vector<std::size_t> starts;
  for (std::size_t row = 0; row <= grid.rows; row += grid.steps) starts.push_back(row);
  return grouped(std::move(records), std::move(starts));
}

std::vector<std::size_t> steps_of(const Records& records, std::span<const std::size_t> recordings) {
  std::vector<std::size_t> rows;
  for (const std::size_t i : recordings) {
    for (std::size_t row = records.starts[i]; row < records.starts[i + 1]; ++row) {
      rows.push_back(row);
    }
  }
  return rows;
}

std::size_t sample_steps(const Records& records, std::span<const std::size_t> recordings,
                         const DataOptions& options) {
  if (options.window > 0) return options.window;
  if (options.steps > 0) return options.steps;
  std::size_t longest = 1;
  for (const std::size_t i : recordings) {
    longest = std::max(longest, records.starts[i + 1] - records.starts[i]);
  }
  return longest;
}

void check_recordings(Records& records, const Schema& schema, const DataOptions& options) {
  const auto [shortest, longest] = length_range(records.starts);
  const std::string found = fmt::format(
      "{}: {} recordings of {} steps and {} channel(s)", records.source, records.size(),
      shortest == longest ? std::to_string(longest) : fmt::format("{} to {}", shortest, longest),
      schema.columns.size());
  if (options.window > 0) {
    const std::size_t span = (schema.window - 1) * schema.stride + 1;
    if (span > shortest) {
      throw InputError(
          fmt::format("{}, but a window spans {}; lower data.window or data.stride", found, span));
    }
    records.notes.push_back(
        fmt::format("{}; each sample is a window of {} steps within one", found, schema.window));
    return;
  }
  const bool as_they_are = shortest == schema.window && longest == schema.window;
  // The model may have been trained on windows, and a whole recording is then not what it knows.
  const bool fits = schema.stride == 1 && (options.steps == schema.window || as_they_are ||
                                           (shortest < longest && shortest <= schema.window));
  if (!fits) {
    throw InputError(fmt::format(
        "{0}, but the model takes {1} steps; set data.steps to {1} to resample each recording, or "
        "data.window to {1} to cut it into windows",
        found, schema.window));
  }
  records.notes.push_back(
      as_they_are ? found
                  : fmt::format("{}; each was resampled to {} steps", found, schema.window));
}

Samples recording_samples(const Samples& steps, const Records& records,
                          std::span<const std::size_t> recordings, const Schema& schema,
                          const DataOptions& options) {
  const std::size_t span = (schema.window - 1) * schema.stride + 1;
  Samples samples;
  std::vector<Range> parts;
  for (const std::size_t i : recordings) {
    if (!steps.labels.empty() && steps.labels[i] == no_label) continue;
    const Range whole{records.starts[i], records.starts[i + 1]};
    if (options.window == 0) parts.push_back(whole);
    for (std::size_t first = whole.begin; options.window > 0 && first + span <= whole.end;
         first += schema.stride) {
      parts.push_back({first, first + span});
    }
    if (!steps.labels.empty()) samples.labels.resize(parts.size(), steps.labels[i]);
  }
  const std::size_t width = schema.window * steps.features.columns();
  if (!parts.empty()) check_shape(parts.size(), width, records.source);
  samples.features = {parts.size(), width};
  // The steps of a window fall on rows, so resampling only picks them out.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    resample(steps.features, parts[i], samples.features.row(i));
  }
  return samples;
}

}  // namespace hdxbar
