#include "workloads/formats/named_arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

using Entry = StoredArrays::value_type;
using Entries = std::vector<const Entry*>;

/// In small letters, without underscores and the name of a part: X_train gives x.
std::string stem(std::string_view array_name) {
  std::string name = lower_case(array_name);
  for (const std::string_view part : {"training", "train", "testing", "test"}) {
    if (const auto at = name.find(part); at != std::string::npos) name.erase(at, part.size());
  }
  std::erase(name, '_');
  return name;
}

const Array& array_of(const Entry& entry, std::string_view source) {
  const auto& [name, stored] = entry;
  require(stored.fault.empty(), fmt::format("{} in {} {}", name, source, stored.fault));
  return stored.array;
}

/// The arrays of one part of the data: "train", "test", or "" for all.
class Part {
 public:
  Part(const StoredArrays& arrays, std::string_view part) {
    for (const Entry& entry : arrays) {
      if (lower_case(entry.first).find(part) != std::string::npos) entries_.push_back(&entry);
    }
  }

  bool empty() const { return entries_.empty(); }

  Records read(const std::string& source, const Request& request) const {
    const DataOptions& options = request.options;
    const Entries features = find_features(options.features);
    if (features.size() != 1) throw doubt(source, "features", "data.features");
    const Array& array = array_of(*features.front(), source);
    const std::string place = fmt::format("{} in {}", features.front()->first, source);
    if (request.labels == LabelUse::elsewhere) return array_records(array, place, request);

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
      require(!must_guess || !features.front()->second.sparse,
              source +
                  " is a sparse matrix that has no labels; name their file in "
                  "data.train_labels or data.test_labels, or their column in data.label");
      return array_records(array, place, request);
    }
    const std::string& label_name = labels.front()->first;
    Records records = labelled_records(array,
                                       array_labels(array_of(*labels.front(), source),
                                                    fmt::format("{} in {}", label_name, source)),
                                       place, request);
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
    return where([&](const Entry& entry) {
      return !entry.second.fault.empty() || test(entry.second.array);
    });
  }

  Entries called(const std::string& typed) const {
    Entries exact = where([&](const Entry& entry) { return entry.first == typed; });
    if (!exact.empty()) return exact;
    const std::string wanted = stem(typed);
    return where([&](const Entry& entry) { return stem(entry.first) == wanted; });
  }

  Entries find_features(const std::string& typed) const {
    if (!typed.empty()) return called(typed);
    if (entries_.size() == 1) return entries_;
    static const std::set<std::string> usual{"x", "data", "features", "images"};
    Entries named = where([&](const Entry& entry) { return usual.contains(stem(entry.first)); });
    if (!named.empty()) return named;
    return by_shape([](const Array& array) { return array.size() > 1 && !is_vector(array); });
  }

  Entries find_labels(const std::string& typed, const Entry& features) const {
    if (!typed.empty()) return called(typed);
    Entries named = where([&](const Entry& entry) {
      const std::string name = stem(entry.first);
      return &entry != &features && (name == "y" || is_label_name(name));
    });
    if (!named.empty()) return named;
    const std::vector<std::size_t>& shape = features.second.array.shape;
    return by_shape([&](const Array& array) {
      return &array != &features.second.array && is_vector(array) && !shape.empty() &&
             (array.size() == shape.front() || array.size() == shape.back());
    });
  }

  InputError doubt(std::string_view source, std::string_view role, std::string_view key) const {
    std::vector<std::string> listed;
    for (const Entry* entry : entries_) {
      const auto& [name, stored] = *entry;
      listed.push_back(stored.fault.empty()
                           ? fmt::format("{} ({})", name, fmt::join(stored.array.shape, " x "))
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
