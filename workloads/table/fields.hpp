// Cuts delimited text into records and fields, with quotes as in RFC 4180.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/text.hpp"

namespace hdxbar {

/// Two separators that are not single characters.
inline constexpr char any_spaces = ' ';
inline constexpr char two_or_more_spaces = '\0';

/// Replaces `fields` by those of the record that `text` begins with, trimmed but still in their
/// quotes, and returns the record's length.
std::size_t split_fields(std::string_view text, char separator,
                         std::vector<std::string_view>& fields);

/// The lines, with those joined that a quoted field runs across. All must lie in one buffer.
std::vector<Line> join_records(std::span<const Line> lines, char separator);

/// The number of fields up to the last that is not empty.
std::size_t filled_width(std::span<const std::string_view> fields);

inline bool is_quoted(std::string_view field) {
  return field.size() >= 2 && field.front() == '"' && field.back() == '"';
}

inline std::string_view unquoted(std::string_view field) {
  return is_quoted(field) ? trimmed(field.substr(1, field.size() - 2)) : field;
}

/// As unquoted(), and with each doubled quote made single.
std::string field_text(std::string_view field);

}  // namespace hdxbar
