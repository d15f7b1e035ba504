// The accuracy that is lost between two sets of answers to the same queries, with its interval.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/study/result.hpp"

namespace hdxbar {

/// For each query, whether the answer is its label.
std::vector<bool> marks_of(std::span<const Label> answers, std::span<const Label> labels);

/// Enters one more chip's marks in chip_accuracies, chips_correct and first_marks.
void add_marks(HardwareSummary& chips, const std::vector<bool>& marks);

/// The software, as if it were so many chips.
HardwareSummary as_chips(const std::vector<bool>& marks, std::size_t chips);

/// The accuracy of `better` less that of `worse`, which are the same chips on the same queries.
/// The 95% interval covers the draw of both; with one chip it is that chip's, over the queries.
Interval loss_between(const HardwareSummary& better, const HardwareSummary& worse);

}  // namespace hdxbar
