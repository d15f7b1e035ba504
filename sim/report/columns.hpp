// Rows of cells as a line of a CSV file, or aligned on a screen.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace hdxbar {

/// Each cell stays text in a spreadsheet, unless it is a number.
std::string csv_line(std::span<const std::string> cells);

/// Each column is as wide as its widest cell.
std::string columns_text(std::span<const std::vector<std::string>> rows);

}  // namespace hdxbar
