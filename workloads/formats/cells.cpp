#include "workloads/formats/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/recordings.hpp"
#include "workloads/schema.hpp"

namespace hdxbar {
namespace {

/// The axis on which the features or channels lie, since all cells are as long on it.
std::size_t shared_axis(const std::vector<Array>& cells, const std::string& source, Layout layout) {
  const auto is_shared = [&](std::size_t axis) {
    return std::ranges::all_of(
        cells, [&](const Array& cell) { return cell.shape[axis] == cells.front().shape[axis]; });
  };
  if (layout != Layout::channels_first && is_shared(1)) return 1;
  require(layout != Layout::steps_first && is_shared(0),
          source + " has cells that differ in their features or channels; give all as many");
  return 0;
}

/// Each cell as a recording, whose steps may equally be taken for samples.
Recordings stacked_cells(const std::vector<Array>& cells, const std::string& source,
                         Layout layout) {
  const bool vectors =
      std::ranges::all_of(cells, [](const Array& cell) { return is_vector(cell.shape); });
  const std::size_t axis = vectors ? 1 : shared_axis(cells, source, layout);
  Recordings all;
  for (const Array& cell : cells) {
    std::vector<std::vector<double>> series(vectors ? 1 : cell.shape[axis]);
    for (std::size_t i = 0; i < cell.size(); ++i) {
      const std::size_t channel = axis == 1 ? i % cell.shape[1] : i / cell.shape[1];
      series[vectors ? 0 : channel].push_back(cell.number(i));
    }
    all.add(series, fmt::format("{}, cell {}", source, all.size() + 1));
  }
  return all;
}

/// Whether the cells are samples, and not groups of them.
bool are_samples(const Recordings& cells, const std::vector<std::string>& labels,
                 const Request& request) {
  if (request.schema != nullptr) {
    return wants_signal(request) ? labels.size() != cells.starts.back()
                                 : request.schema->columns.size() != cells.channels;
  }
  if (labels.empty()) return request.labels == LabelUse::elsewhere;
  // Labels that all differ are the names of classes.
  return labels.size() == cells.size() && sorted_distinct(labels).size() < labels.size();
}

}  // namespace

Records cell_records(const std::vector<Array>& cells, std::vector<std::string> labels,
                     const std::string& source, const Request& request) {
  Recordings all = stacked_cells(cells, source, request.options.layout);
  const bool are_classes = labels.empty() && request.labels == LabelUse::required;
  // Without labels, a cell that is a class of a signal is cut into windows like any other rows.
  if (!are_classes && are_samples(all, labels, request)) {
    Records records = recording_records(std::move(all), source, request);
    if (!labels.empty()) attach_labels(records, std::move(labels), "its label array");
    return records;
  }
  Records records = array_records({{all.starts.back(), all.channels}, std::move(all.values)},
                                  source, request.with(LabelUse::elsewhere));
  if (are_classes || labels.size() == cells.size()) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      records.labels.resize(all.starts[i + 1], are_classes ? std::to_string(i + 1) : labels[i]);
    }
    records.notes.push_back(
        fmt::format("{}: each of its {} cells is a class, with samples of {} features", source,
                    cells.size(), all.channels));
  } else if (!labels.empty()) {
    attach_labels(records, std::move(labels), "its label array");
  }
  return records;
}

}  // namespace hdxbar
