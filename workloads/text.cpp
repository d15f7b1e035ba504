#include "workloads/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

#include "hdc/error.hpp"

namespace hdxbar {

std::string_view without_mark(std::string_view bytes) {
  constexpr std::string_view mark = "\uFEFF";
  return bytes.starts_with(mark) ? bytes.substr(mark.size()) : bytes;
}

std::string_view utf8_text(std::string_view bytes, std::string_view name) {
  namespace utf = boost::locale::utf;
  const auto beyond_ascii = [](char byte) { return static_cast<signed char>(byte) <= 0; };
  for (const char* at = bytes.begin();
       (at = std::find_if(at, bytes.end(), beyond_ascii)) != bytes.end();) {
    const char* const start = at;
    const utf::code_point point = utf::utf_traits<char>::decode(at, bytes.end());
    if (point != 0 && point != utf::illegal && point != utf::incomplete) continue;
    throw InputError(fmt::format(
        "{}, line {}: byte {:#04x} is not UTF-8 text; save the file as UTF-8", name,
        1 + std::count(bytes.begin(), start, '\n'), static_cast<unsigned char>(*start)));
  }
  return without_mark(bytes);
}

std::vector<Line> split_lines(std::string_view text, std::size_t most) {
  std::vector<Line> lines;
  std::size_t feed = text.find('\n');
  for (std::size_t start = 0, number = 1; start < text.size() && lines.size() < most; ++number) {
    if (feed < start) feed = text.find('\n', start);
    std::string_view line = text.substr(start, feed - start);
    line = line.substr(0, line.find('\r'));
    if (!trimmed(line).empty()) lines.push_back({line, number});
    start += line.size();
    start += text.substr(start).starts_with("\r\n") ? 2 : 1;
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break = "\u00A0";
  const auto blank = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  };
  while (!text.empty() && (blank(text.front()) || text.starts_with(no_break))) {
    text.remove_prefix(blank(text.front()) ? 1 : no_break.size());
  }
  while (!text.empty() && (blank(text.back()) || text.ends_with(no_break))) {
    text.remove_suffix(blank(text.back()) ? 1 : no_break.size());
  }
  return text;
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(separators));
    if (!trimmed(part).empty()) words.push_back(trimmed(part));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return words;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string shown(std::string_view text) {
  std::size_t cut = std::min({text.size(), text.find_first_of("\r\n"), std::size_t{40}});
  while (cut > 0 && cut < text.size() &&
         boost::locale::utf::utf_traits<char>::is_trail(text[cut])) {
    --cut;
  }
  return fmt::format("'{}{}'", text.substr(0, cut), cut < text.size() ? "..." : "");
}

}  // namespace hdxbar
