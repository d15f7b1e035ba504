// Samples that a caller holds in memory, such as Python's arrays and data frames.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hdc/io/array.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

struct HeldSamples {
  std::string source;
  /// A matrix, or recordings by steps by channels. NaN where a value is missing.
  Array numbers;
  std::vector<std::string> names;  ///< One per column, or none.
  /// The columns of strings, which replace those of `numbers`. Empty where a value is missing.
  std::map<std::size_t, std::vector<std::string>> words;
  std::vector<std::size_t> categorical;  ///< Those of them that are declared to be categories.
  std::vector<std::string> texts;        ///< Instead of all the above.
  std::vector<std::string> labels;       ///< One per sample, empty where missing; or none.
};

struct HeldData {
  HeldSamples train;
  std::optional<HeldSamples> test;
};

/// Reads the columns by the rules for a table's.
Records held_records(const HeldSamples& samples, const Request& request);

Contents held_contents(const HeldData& data, const Request& request);

}  // namespace hdxbar
