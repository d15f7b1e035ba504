#include "hdc/nearest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace hdxbar {
namespace {

std::size_t edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::ranges::iota(row, std::size_t{0});
  for (const char letter : first) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == second[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

}  // namespace

std::string folded(std::string_view name) {
  std::string result;
  for (const unsigned char letter : name) {
    result += letter == '_' ? '-' : static_cast<char>(std::tolower(letter));
  }
  return result;
}

std::string nearest(std::string_view typed, std::span<const std::string> candidates) {
  const std::string wanted = folded(typed.substr(0, 200));
  const auto distance = [&](const std::string& candidate) {
    const std::string name = folded(candidate);
    const std::size_t whole = edit_distance(wanted, name);
    // An abbreviation, or the right name in the wrong section, is a near miss too.
    const std::size_t part = edit_distance(last_part(wanted), last_part(name)) + 2;
    const std::size_t cut = edit_distance(wanted, name.substr(0, wanted.size())) + 1;
    return std::pair{std::min({whole, part, cut}), whole};
  };
  return *std::ranges::min_element(candidates, {}, distance);
}

}  // namespace hdxbar
