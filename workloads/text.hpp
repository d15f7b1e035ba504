// Lines and words of the text files that users bring.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hdxbar {

/// The bytes without a byte-order mark.
std::string_view without_mark(std::string_view bytes);

/// As without_mark(), but throws an InputError that names the line unless they are UTF-8 text.
std::string_view utf8_text(std::string_view bytes, std::string_view name);

struct Line {
  std::string_view text;  ///< Without its ending.
  std::size_t number = 0;
};

/// The first `most` lines that are not blank. LF, CRLF and CR each end one.
std::vector<Line> split_lines(std::string_view text, std::size_t most = std::string_view::npos);

/// Without spaces, tabs, line endings and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// The parts between any of the `separators`, trimmed, without the empty ones.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators);

/// With ASCII capitals made small.
std::string lower_case(std::string_view text);

/// In quotes for a message, and cut short if it is long.
std::string shown(std::string_view text);

}  // namespace hdxbar
