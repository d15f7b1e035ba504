#include "workloads/formats/named_arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/cells.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

using Entry = StoredArrays::value_type;
using Entries = std::vector<const Entry*>;

/// In small letters, without marks and the name of a part: X_train and train/X give x.
std::string stem(std::string_view array_name) {
  std::string name = lower_case(array_name);
  for (const std::string_view part : {"training", "train", "testing", "test"}) {
    if (const auto at = name.find(part); at != std::string::npos) name.erase(at, part.size());
  }
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '/' || letter == '.'; });
  return name;
}

/// The name within its group or struct.
std::string leaf(std::string_view name) { return stem(name.substr(name.find_last_of("/.") + 1)); }

const StoredArray& readable(const Entry& entry, std::string_view source) {
  const auto& [name, stored] = entry;
  require(stored.fault.empty(), fmt::format("{} in {} {}", name, source, stored.fault));
  return stored;
}

/// The labels in a cell array are those of its cells, one after another.
std::vector<std::string> labels_in(const Entry& entry, std::string_view source) {
  const StoredArray& stored = readable(entry, source);
  const std::string place = fmt::format("{} in {}", entry.first, source);
  if (!stored.read_cells) return array_labels(stored.read(), place);
  std::vector<std::string> labels;
  for (const Array& cell : stored.read_cells()) {
    std::ranges::move(array_labels(cell, place), std::back_inserter(labels));
  }
  return labels;
}

/// The arrays of one part of the data: "train", "test", or "" for all.
class Part {
 public:
  Part(const StoredArrays& arrays, std::string_view part) {
    for (const Entry& entry : arrays) {
      if (lower_case(entry.first).contains(part)) entries_.push_back(&entry);
    }
  }

  bool empty() const { return entries_.empty(); }

  Records read(const std::string& source, const Request& request) const {
    const DataOptions& options = request.options;
    const Entries features = find_features(options.features);
    if (features.size() != 1) throw doubt(source, "features", "data.features");
    const StoredArray& stored = readable(*features.front(), source);
    const std::string place = fmt::format("{} in {}", features.front()->first, source);
    const auto without_labels = [&] {
      return stored.read_cells ? cell_records(stored.read_cells(), {}, place, request)
                               : array_records(stored.read(), place, request);
    };
    if (request.labels == LabelUse::elsewhere) return without_labels();

    Entries labels = find_labels(options.label, *features.front());
    // New samples need no labels, so an array that only might hold them is no obstacle there.
    if (request.labels == LabelUse::optional && options.label.empty()) {
      std::erase_if(labels, [](const Entry* entry) { return !entry->second.fault.empty(); });
    }
    if (labels.size() > 1) throw doubt(source, "labels", "data.label");
    if (labels.empty()) {
      // They may be a column, but that is not guessed while other arrays lie unexplained.
      const bool must_guess = options.label.empty() && request.labels == LabelUse::required;
      if (must_guess && entries_.size() > 1) throw doubt(source, "labels", "data.label");
      if (stored.read_cells && !options.label.empty()) throw doubt(source, "labels", "data.label");
      require(!must_guess || !stored.sparse,
              source +
                  " is a sparse matrix that has no labels; name their file in "
                  "data.train_labels or data.test_labels, or their column in data.label");
      return without_labels();
    }
    const std::string& label_name = labels.front()->first;
    std::vector<std::string> words = labels_in(*labels.front(), source);
    require(!words.empty(), fmt::format("{} in {} holds no labels", label_name, source));
    Records records = stored.read_cells
                          ? cell_records(stored.read_cells(), std::move(words), place, request)
                          : labelled_records(stored.read(), std::move(words), place, request);
    if (options.label.empty() && entries_.size() > 2) {
      records.notes.push_back(fmt::format("{}: the labels are {}", place, shown(label_name)));
    }
    return records;
  }

 private:
  template <class Test>
  Entries where(const Test& test) const {
    Entries found = entries_;
    std::erase_if(found, [&](const Entry* entry) { return !test(*entry); });
    return found;
  }

  /// The arrays that pass the test, and those that cannot be put to it.
  template <class Test>
  Entries by_shape(const Test& test) const {
    return where(
        [&](const Entry& entry) { return !entry.second.fault.empty() || test(entry.second); });
  }

  /// The arrays whose whole names pass the test, or else those whose last parts do.
  template <class Test>
  Entries by_name(const Test& test, const Entry* other_than = nullptr) const {
    for (const auto simplify : {stem, leaf}) {
      Entries found = where(
          [&](const Entry& entry) { return &entry != other_than && test(simplify(entry.first)); });
      if (!found.empty()) return found;
    }
    return {};
  }

  Entries called(const std::string& typed) const {
    Entries exact = where([&](const Entry& entry) { return entry.first == typed; });
    if (!exact.empty()) return exact;
    return by_name([wanted = stem(typed)](const std::string& name) { return name == wanted; });
  }

  Entries find_features(const std::string& typed) const {
    if (!typed.empty()) return called(typed);
    if (entries_.size() == 1) return entries_;
    static const std::set<std::string> usual{"x", "data", "features", "images", "inputs"};
    Entries named = by_name([](const std::string& name) { return usual.contains(name); });
    if (!named.empty()) return named;
    return by_shape([](const StoredArray& array) {
      return array.read_cells || (array.shape.size() > 1 && !is_vector(array.shape) &&
                                  std::ranges::count(array.shape, 0) == 0);
    });
  }

  Entries find_labels(const std::string& typed, const Entry& features) const {
    if (!typed.empty()) return called(typed);
    Entries named = by_name(
        [](const std::string& name) {
          return name == "y" || name == "targets" || is_label_name(name);
        },
        &features);
    if (!named.empty()) return named;
    const std::vector<std::size_t>& shape = features.second.shape;
    return by_shape([&](const StoredArray& array) {
      if (&array == &features.second || !is_vector(array.shape) || shape.empty()) return false;
      const std::size_t length = std::ranges::max(array.shape);
      return length > 1 && (length == shape.front() || length == shape.back());
    });
  }

  InputError doubt(std::string_view source, std::string_view role, std::string_view key) const {
    std::vector<std::string> listed;
    for (const Entry* entry : entries_) {
      const auto& [name, stored] = *entry;
      listed.push_back(stored.fault.empty()
                           ? fmt::format("{} ({})", name, fmt::join(stored.shape, " x "))
                           : name + " (cannot be read)");
    }
    return InputError(
        fmt::format("{}: it is not clear which array holds the {}; set {} to one of: {}", source,
                    role, key, fmt::join(listed, ", ")));
  }

  Entries entries_;
};

}  // namespace

Contents read_named_arrays(const StoredArrays& arrays, const std::string& source,
                           const Request& request) {
  if (arrays.empty()) throw InputError(source + " holds no arrays");
  const Part train(arrays, "train");
  const Part test(arrays, "test");
  if (train.empty() || test.empty()) return {Part(arrays, "").read(source, request)};
  Records records = train.read(source, request);
  const Schema schema = schema_for_test(records, request);
  return {std::move(records), test.read(source, {request.options, &schema, request.labels})};
}

}  // namespace hdxbar
