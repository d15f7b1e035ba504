// The table of a sweep as CSV, on the screen, in LaTeX and as a page.
#pragma once

#include <string>

#include "sim/report/sweep_table.hpp"

namespace hdxbar {

std::string csv_text(const SweepTable& table);
std::string screen_text(const SweepTable& table);
std::string latex_text(const SweepTable& table);
/// `settings` are those that the points have in common.
std::string page_text(const SweepTable& table, const Settings& settings);

}  // namespace hdxbar
