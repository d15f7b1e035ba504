#include "workloads/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "workloads/classes.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/held.hpp"
#include "workloads/recordings.hpp"
#include "workloads/schema.hpp"
#include "workloads/screening.hpp"
#include "workloads/sets/catalogue.hpp"
#include "workloads/spelling.hpp"
#include "workloads/split.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

Contents read_user_files(const Request& request) {
  const DataOptions& options = request.options;
  if (is_in_memory(options)) return held_contents(*options.at_hand, request);
  const auto opener = [](const std::string& path) { return [&] { return open_source(path); }; };
  if (options.test.empty()) {
    Contents contents = read_source(open_source(options.train), request, options.train_labels);
    if (contents.test) {
      contents.records.notes.push_back(options.train +
                                       " has its own test samples, so it was not split");
    }
    return contents;
  }
  Contents contents = read_pair(opener(options.train), opener(options.test), request);
  std::error_code ignored;
  if (std::filesystem::equivalent(options.train, options.test, ignored)) {
    contents.records.notes.emplace_back("data.train and data.test are the same file");
  }
  return contents;
}

void screen(Contents& contents, bool will_train) {
  mark_wild_values(contents.records);
  if (contents.test) mark_wild_values(*contents.test);
  if (will_train) note_likely_leaks(contents.records);
}

EncodedRecords encode_checked(Records& records, const Schema& schema, const DataOptions& options) {
  if (records.holds_recordings()) {
    check_recordings(records, schema, options);
  } else if (options.steps > 0) {
    records.notes.push_back(records.source +
                            ": data.steps has no effect, as it holds no recordings");
  }
  return encode_records(records, schema);
}

Samples encode(Records& records, const DataOptions& options, Dataset& dataset) {
  EncodedRecords encoded = encode_checked(records, dataset.schema, options);
  dataset.missing_filled += encoded.missing_filled;
  dataset.rows_dropped +=
      count_unknown_labels(records, encoded.samples, dataset.schema, options.unknown_labels);
  dataset.notes.insert(dataset.notes.end(), records.notes.begin(), records.notes.end());
  return std::move(encoded.samples);
}

Samples gather_some(const Samples& samples, std::span<const std::size_t> rows,
                    const Records& records, const Schema& schema, const DataOptions& options) {
  return records.holds_recordings() ? recording_samples(samples, records, rows, schema, options)
                                    : gather(samples, rows, schema, records.source);
}

/// The same for every record, without a copy where nothing changes.
Samples gather_all(Samples samples, const Records& records, const Schema& schema,
                   const DataOptions& options) {
  if (schema.kind != SampleKind::signal && std::ranges::count(samples.labels, no_label) == 0) {
    return samples;
  }
  const std::size_t count = records.holds_recordings() ? records.size() : samples.size();
  return gather_some(samples, all_rows(0, count), records, schema, options);
}

Samples held_samples(Records& records, const Schema& schema, const DataOptions& options) {
  Samples samples = encode_checked(records, schema, options).samples;
  require(records.holds_recordings() || schema.kind != SampleKind::signal,
          records.source + " must have three axes: recordings, steps and channels");
  if (!records.holds_recordings()) return samples;
  return gather_all(std::move(samples), records, schema, options);
}

void check_parts(const Dataset& dataset, bool will_train) {
  if (dataset.test.size() == 0 || dataset.train.size() == 0) {
    throw InputError(fmt::format(
        "{} leaves no samples for {}; give more samples of each class, a file as data.test, or "
        "another data.test_share",
        dataset.name, dataset.test.size() == 0 ? "testing" : "training"));
  }
  std::vector<bool> trained(dataset.schema.classes.size());
  for (const Label label : dataset.train.labels) trained[label] = true;
  const auto absent = std::ranges::find(trained, false);
  if (will_train && absent != trained.end()) {
    throw InputError(fmt::format(
        "{}: class {} never lasts for a whole training window; lower data.window or data.stride",
        dataset.name, shown(dataset.schema.classes[absent - trained.begin()])));
  }
}

}  // namespace

Dataset load_dataset(const DataOptions& options, std::uint64_t seed, const Schema* known) {
  const bool named = options.train.empty();
  if (named && !options.test.empty()) {
    throw InputError(fmt::format(
        "data.test needs data.train beside it, or it would test a model of the set '{}'",
        options.set));
  }
  Dataset dataset{.name = named ? options.set : options.train};
  const Request request{options, known};
  Contents contents =
      named ? read_set(find_set(options.set), request, seed) : read_user_files(request);
  Records& records = contents.records;
  unify_spellings(records, known, options.spelling);
  if (known == nullptr) check_classes(records, !contents.test && !contents.split);
  if (!named) screen(contents, known == nullptr);

  if (options.window > 0 && !records.texts.empty()) {
    records.notes.emplace_back("data.window has no effect on texts");
  }
  if (!contents.test && !contents.split) {
    const bool is_signal = known != nullptr ? known->kind == SampleKind::signal
                                            : options.window > 0 && records.texts.empty();
    // Recordings are held out whole, so their windows cannot overlap those of the training.
    contents.split =
        split_records(records, options, is_signal && !records.holds_recordings(), seed);
    // The fills are means over the training rows, so they show whether those are the same rows.
    if (known != nullptr &&
        learn_schema(records, contents.split->kept, options).columns != known->columns) {
      records.notes.push_back(
          dataset.name +
          ": the model was trained on other rows than this split keeps. If they came from this "
          "file, some are now in the test; use the seed and share that it was trained with");
    }
  }
  const auto training = contents.test ? all_rows(0, records.size()) : contents.split->kept;
  dataset.schema = known != nullptr ? *known : learn_schema(records, training, options);

  Samples samples = encode(records, options, dataset);
  if (contents.test) {
    unify_spellings(*contents.test, &dataset.schema, options.spelling);
    dataset.train = gather_all(std::move(samples), records, dataset.schema, options);
    dataset.test = gather_all(encode(*contents.test, options, dataset), *contents.test,
                              dataset.schema, options);
  } else {
    dataset.train = gather_some(samples, training, records, dataset.schema, options);
    dataset.test = gather_some(samples, contents.split->held_out, records, dataset.schema, options);
  }
  check_parts(dataset, known == nullptr);
  if (dataset.rows_dropped > 0) {
    dataset.notes.push_back(fmt::format("{} row(s) with a missing or unknown label were left out",
                                        dataset.rows_dropped));
  }
  return dataset;
}

Samples load_samples(const std::filesystem::path& path, const DataOptions& options,
                     const Schema& schema, std::vector<std::string>* notes) {
  Contents contents =
      read_source(open_source(path), {options, &schema, LabelUse::optional}, options.test_labels);
  Records& records = contents.test ? *contents.test : contents.records;
  if (std::ranges::all_of(records.labels, &std::string::empty)) records.labels.clear();
  unify_spellings(records, &schema, options.spelling);
  mark_wild_values(records);
  auto [samples, missing_filled] = encode_checked(records, schema, options);
  // Every row is to get a prediction, so it is the labels that go.
  if (count_unknown_labels(records, samples, schema, options.unknown_labels) > 0) {
    samples.labels.clear();
    records.notes.push_back(records.source + ": some labels are unknown, so none was used");
  }
  if (missing_filled > 0) {
    records.notes.push_back(
        fmt::format("{}: {} missing value(s) were filled from the training data", records.source,
                    missing_filled));
  }
  if (notes != nullptr) notes->insert(notes->end(), records.notes.begin(), records.notes.end());
  return gather_all(std::move(samples), records, schema, options);
}

Dataset held_training_set(const HeldSamples& samples, const DataOptions& options) {
  Records records = held_records(samples, {options, nullptr});
  mark_wild_values(records);
  Dataset dataset{.schema = learn_schema(records, all_rows(0, records.size()), options)};
  dataset.train = held_samples(records, dataset.schema, options);
  return dataset;
}

Samples held_queries(const HeldSamples& samples, const DataOptions& options, const Schema& schema) {
  Records records = held_records(samples, {options, &schema});
  return held_samples(records, schema, options);
}

}  // namespace hdxbar
