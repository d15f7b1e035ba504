// Tells a table's titles and header from its first row of data.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/options.hpp"
#include "workloads/table/separator.hpp"

namespace hdxbar {

struct Heading {
  std::vector<std::string> names;  ///< Empty if there is no header.
  std::vector<Line> titles;
  std::size_t data_line = 0;  ///< The data begin on this line or later.
};

/// `sample` is the top of `lines`, and has rows. Throws an InputError that names `name` if the
/// first row could be a header as well as data.
Heading find_heading(const Sample& sample, std::span<const Line> lines, Header wanted,
                     std::string_view name);

/// Tells the user of lines that were passed over.
std::string title_note(std::string_view name, std::span<const Line> titles);

}  // namespace hdxbar
