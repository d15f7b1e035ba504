// Learns a schema from training records, and turns records into samples by it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "hdc/samples.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Stands for a label that is missing or is not among the classes.
inline constexpr Label no_label = -1;

/// The numbers from `begin` up to, but without, `end`.
std::vector<std::size_t> all_rows(std::size_t begin, std::size_t end);

/// The different words, without the empty one: numbers by value, then the rest by their bytes.
std::vector<std::string> sorted_distinct(std::span<const std::string> words);

/// The place of each word in `known`, or no_label.
std::vector<Label> places_in(std::span<const std::string> known,
                             std::span<const std::string> words);

/// Takes categories and fills from `rows` alone. A fill is the mean of the values that are not
/// wild, or the commonest category.
Schema learn_schema(const Records& records, std::span<const std::size_t> rows,
                    const DataOptions& options);

/// What test records are read by: the request's schema, or else one from all of `train`.
Schema schema_for_test(const Records& train, const Request& request);

struct EncodedRecords {
  Samples samples;  ///< One per record; but the features of recordings have a row for each step.
  std::size_t missing_filled = 0;
};

/// Takes the numbers or texts out of `records`, and adds to its notes.
EncodedRecords encode_records(Records& records, const Schema& schema);

}  // namespace hdxbar
