// Tables for a paper, in LaTeX with the package booktabs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/study/result.hpp"

namespace hdxbar {

/// A tabular whose first rows are the heading. The first `text_columns` columns are set flush left,
/// and the rest flush right. Every cell stays text.
std::string latex_table(std::span<const std::vector<std::string>> rows,
                        std::size_t text_columns = 1, std::size_t heading_rows = 1);

/// The caption_of() a field, and then each value in the unit that it names. NaN leaves a gap.
std::vector<std::string> figure_cells(std::string_view field, std::span<const double> values);

/// The main figures of the software, the chips and the digital chip.
std::string latex_text(const Result& result);

/// The main figures of several results' chips, side by side.
std::string latex_text(std::span<const std::string> names, std::span<const Result* const> results);

}  // namespace hdxbar
