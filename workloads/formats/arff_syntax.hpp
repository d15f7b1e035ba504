// The attributes and the rows of an ARFF file, as Weka's manual defines them.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/text.hpp"

namespace hdxbar::arff {

enum class Type { numeric, nominal, string, relational };

struct Attribute {
  std::string name;
  Type type = Type::numeric;
  std::vector<std::string> words;  ///< The declared categories, or the strings that were read.
  std::map<std::string, std::size_t> places;  ///< Of the categories in `words`.
  std::vector<Attribute> parts;               ///< Of a relational one.
};

std::vector<Attribute> parse_attributes(std::span<const Line> header, const std::string& source);

/// Appends a value for each attribute: a number, a place in its `words`, or NaN if it is missing.
/// The row may be sparse. True if it has a weight, which is passed over.
bool parse_row(std::string_view text, std::span<Attribute> attributes, const std::string& place,
               std::vector<double>& values);

}  // namespace hdxbar::arff
