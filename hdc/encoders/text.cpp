#include "hdc/encoders/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>

namespace hdxbar {
namespace {

constexpr char32_t space = U' ';
constexpr char32_t code_points = 0x110000;

/// Unicode's simple case folding, with separators, controls and format characters as a space.
char32_t fold(char32_t letter) {
  if (letter >= code_points) return space;
  const auto code = static_cast<utf8proc_int32_t>(letter);
  const utf8proc_category_t category = utf8proc_category(code);
  if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF) return space;
  utf8proc_int32_t folded = 0;
  if (utf8proc_decompose_char(code, &folded, 1, UTF8PROC_CASEFOLD, nullptr) == 1) return folded;
  // The full folding has several letters. The simple one is then the small letter, except that the
  // Turkish dotted I has none.
  return letter == U'\u0130' ? letter : utf8proc_tolower(code);
}

template <class Visit>
void for_each_letter(std::string_view text, const Visit& visit) {
  for (const char* next = text.data(); next != text.data() + text.size();) {
    if (*next >= ' ' && *next <= '~') {
      visit(static_cast<char32_t>(*next >= 'A' && *next <= 'Z' ? *next + ('a' - 'A') : *next));
      ++next;
      continue;
    }
    const char* start = next;
    const char32_t letter =
        boost::locale::utf::utf_traits<char>::decode(next, text.data() + text.size());
    if (letter >= code_points) next = start + 1;  // A bad byte takes no good one with it.
    visit(fold(letter));
  }
}

/// Where a piece that should end near `wanted` does end.
std::size_t end_of_piece(std::string_view text, std::size_t wanted, std::size_t slack) {
  if (wanted + slack >= text.size()) return text.size();
  const std::size_t gap = text.substr(wanted, slack).find_first_of(" \n");
  if (gap != std::string_view::npos) return wanted + gap;
  std::size_t end = wanted;
  while (end < wanted + 3 && boost::locale::utf::utf_traits<char>::is_trail(text[end])) ++end;
  return end;
}

}  // namespace

std::vector<char32_t> find_alphabet(std::span<const std::string> texts) {
  std::vector<std::size_t> counts(code_points);
  for (const std::string& text : texts) {
    for_each_letter(text, [&](char32_t letter) { ++counts[letter]; });
  }
  std::vector<char32_t> alphabet;
  for (char32_t letter = space + 1; letter < code_points; ++letter) {
    if (counts[letter] > 0) alphabet.push_back(letter);
  }
  std::ranges::sort(alphabet, std::greater(), [&](char32_t c) { return std::pair(counts[c], c); });
  alphabet.resize(std::min(alphabet.size(), max_alphabet - 1));
  alphabet.push_back(space);
  std::ranges::sort(alphabet);
  return alphabet;
}

std::vector<std::uint32_t> to_symbols(std::span<const char32_t> alphabet, std::string_view text) {
  // ASCII, which most text is, is looked up and not searched for.
  std::array<std::uint32_t, 128> ascii{};
  for (std::uint32_t i = 0; i < alphabet.size() && alphabet[i] < ascii.size(); ++i) {
    ascii[alphabet[i]] = i;
  }
  std::vector<std::uint32_t> symbols(text.size() + 2);
  std::size_t count = 1;
  const auto append = [&](std::uint32_t symbol) {
    symbols[count] = symbol;
    count += (symbol | symbols[count - 1]) != 0 ? 1 : 0;
  };
  for_each_letter(text, [&](char32_t letter) {
    if (letter < ascii.size()) {
      append(ascii[letter]);
    } else {
      const auto found = std::ranges::lower_bound(alphabet, letter);
      append(found != alphabet.end() && *found == letter ? found - alphabet.begin() : 0);
    }
  });
  append(0);
  symbols.resize(count);
  return symbols;
}

Samples cut_long_texts(const Samples& samples, std::size_t piece_bytes, std::size_t most_pieces) {
  std::size_t long_bytes = 0;
  for (const std::string& text : samples.texts) {
    if (text.size() > long_text_bytes) long_bytes += text.size();
  }
  const std::size_t length = std::max(piece_bytes, divide_up(long_bytes, most_pieces));
  Samples pieces;
  for (std::size_t i = 0; i < samples.texts.size(); ++i) {
    const std::string_view text = samples.texts[i];
    std::size_t begin = 0;
    do {
      const std::size_t end = text.size() > long_text_bytes
                                  ? end_of_piece(text, begin + length, length / 4)
                                  : text.size();
      pieces.texts.emplace_back(text.substr(begin, end - begin));
      pieces.labels.push_back(samples.labels[i]);
      begin = end;
    } while (begin < text.size());
  }
  return pieces;
}

}  // namespace hdxbar
