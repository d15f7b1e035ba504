#include "workloads/formats/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>

#include "hdc/error.hpp"
#include "hdc/io/npy.hpp"
#include "hdc/parallel.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/foreign.hpp"
#include "workloads/formats/idx.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/table.hpp"

namespace hdxbar {
namespace {

/// From the most to the least distinctive. Formats that are not read are refused between the two
/// lists, and a table is whatever is nothing else.
constexpr std::array binary_formats{&numpy_format, &matlab_format, &hdf5_format, &choir_format,
                                    &idx_format};
constexpr std::array text_formats{&text_files_format, &arff_format,   &ts_format,
                                  &fasta_format,      &libsvm_format, &labelled_text_format,
                                  &table_format};

const Format& find_format(const Source& source, const Request& request) {
  const std::string& wanted = request.options.format;
  const auto fits = [&](const Format* format) {
    return wanted == "auto" ? format->recognises(source, request) : wanted == format->name;
  };
  const auto* const binary = std::ranges::find_if(binary_formats, fits);
  if (binary != binary_formats.end()) return **binary;
  if (wanted == "auto") refuse_foreign(source);
  const auto* const text = std::ranges::find_if(text_formats, fits);
  require(text != text_formats.end(), fmt::format("there is no data.format '{}'", wanted));
  return **text;
}

/// The last column of a table, so that an index column before it does no harm.
std::vector<std::string> table_labels(Source source, std::size_t count) {
  const Table table(source.name, std::move(source.single_file()), {.header = Header::no});
  if (table.columns > 2) {
    throw InputError(
        fmt::format("{} has {} columns; a file of labels has one", source.name, table.columns));
  }
  std::vector<std::string> labels;
  labels.reserve(table.rows);
  for (std::size_t row = 0; row < table.rows; ++row) {
    labels.push_back(table.word(row, table.columns - 1));
  }
  // One line too many is a header, unless it is a number or one of the labels.
  if (labels.size() == count + 1 && !table.number(0, table.columns - 1) &&
      std::ranges::count(labels, labels.front()) == 1) {
    labels.erase(labels.begin());
  }
  return labels;
}

std::vector<std::string> read_labels(const std::string& path, std::size_t count) {
  Source source = open_source(path);
  if (is_npy(source.bytes)) return array_labels(parse_npy(source.bytes, path), path);
  if (is_idx(source.bytes)) return array_labels(parse_idx(source.bytes, path), path);
  refuse_foreign(source);
  return table_labels(std::move(source), count);
}

void note_idle_settings(const Format& format, const DataOptions& options, Records& records) {
  const std::array<std::pair<std::string_view, bool>, 10> given{{
      {"label", !options.label.empty()},
      {"features", !options.features.empty()},
      {"text", !options.text.empty()},
      {"ignore", !options.ignore.empty()},
      {"categorical", !options.categorical.empty()},
      {"layout", options.layout != Layout::automatic},
      {"separator", options.table.separator != Separator::automatic},
      {"decimal", options.table.decimal != DecimalMark::automatic},
      {"header", options.table.header != Header::automatic},
      {"skip", options.table.skip > 0},
  }};
  for (const auto& [key, is_given] : given) {
    if (!is_given || format.settings.contains(key)) continue;
    records.notes.push_back(fmt::format("{}: data.{} has no effect on the format {}",
                                        records.source, key, format.name));
  }
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names{"auto"};
  for (const Format* format : binary_formats) names.emplace_back(format->name);
  for (const Format* format : text_formats) names.emplace_back(format->name);
  return names;
}

Contents read_source(Source source, const Request& request, const std::string& labels_path) {
  const Request asked = labels_path.empty() ? request : request.with(LabelUse::elsewhere);
  const Format& format = find_format(source, asked);
  Contents contents = format.read(std::move(source), asked);
  Records& records = contents.records;
  if (!labels_path.empty())
    attach_labels(records, read_labels(labels_path, records.size()), labels_path);
  note_idle_settings(format, request.options, records);
  return contents;
}

Contents read_pair(const std::function<Source()>& open_train,
                   const std::function<Source()>& open_test, const Request& request) {
  std::array<Source, 2> sources;
  std::array<std::exception_ptr, 2> faults;  // So that the message does not depend on a race.
  parallel_for(2, [&](std::size_t i) {
    try {
      sources[i] = i == 0 ? open_train() : open_test();
    } catch (...) {
      faults[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  const DataOptions& options = request.options;
  Records train = read_source(std::move(sources[0]), request, options.train_labels).records;
  const Schema schema = schema_for_test(train, request);
  Contents test = read_source(std::move(sources[1]), {options, &schema}, options.test_labels);
  return {std::move(train), std::move(test.test ? *test.test : test.records)};
}

}  // namespace hdxbar
