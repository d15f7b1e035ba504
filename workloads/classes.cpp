#include "workloads/classes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "hdc/error.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/grid.hpp"
#include "workloads/text.hpp"

namespace hdxbar {

void check_classes(Records& records, bool will_be_split) {
  std::map<std::string_view, std::size_t> counts;
  for (const std::string& label : records.labels) ++counts[label];
  counts.erase("");
  if (counts.size() < 2 || counts.size() > most_classes) {
    throw InputError(fmt::format(
        "{} has {} different label(s), and 2 to {} are needed; is data.label the right column?",
        records.source, counts.size(), most_classes));
  }
  const auto fraction = std::ranges::find_if(counts, [](const auto& entry) {
    return std::abs(std::fmod(parse_cell(entry.first).value_or(0), 1)) > 0;
  });
  if (fraction != counts.end() && 2 * counts.size() > records.size()) {
    throw InputError(fmt::format(
        "{}: labels such as {} are measurements, not classes; set data.label to another column",
        records.source, shown(fraction->first)));
  }

  std::vector<std::string_view> lone;
  for (const auto& [label, count] : counts) {
    if (count == 1) lone.push_back(label);
  }
  if (will_be_split && 4 * lone.size() > 3 * records.size()) {
    throw InputError(fmt::format(
        "{}: {} of {} labels, such as {}, occur only once, so they cannot be classes to test on; "
        "set data.label to another column, or give test samples as data.test",
        records.source, lone.size(), records.size(), shown(lone.front())));
  }
  if (!lone.empty() && lone.size() < counts.size()) {
    records.notes.push_back(fmt::format("{}: {} class(es), such as {}, have only one sample",
                                        records.source, lone.size(), shown(lone.front())));
  }
}

std::size_t count_unknown_labels(const Records& records, const Samples& samples,
                                 const Schema& schema, UnknownLabels rule) {
  const auto first = std::ranges::find(samples.labels, no_label);
  if (first == samples.labels.end() || rule == UnknownLabels::drop) {
    return std::count(first, samples.labels.end(), no_label);
  }
  const std::size_t row = first - samples.labels.begin();
  const auto some =
      std::span(schema.classes).first(std::min<std::size_t>(schema.classes.size(), 8));
  const std::string fault =
      records.labels[row].empty()
          ? "the label is missing"
          : fmt::format("the label {} never occurs in training, which has {}{}",
                        shown(records.labels[row]), fmt::join(some, ", "),
                        some.size() < schema.classes.size() ? ", ..." : "");
  throw InputError(fmt::format("{}: {}; mend it, or set data.unknown_labels to drop",
                               place_of(records.source, records.lines, row), fault));
}

}  // namespace hdxbar
