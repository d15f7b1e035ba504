// Results as a screen of text.
#pragma once

#include <span>
#include <string>

#include "sim/study/result.hpp"

namespace hdxbar {

std::string screen_text(const Result& result);

/// A line with its label in the margin.
std::string row_text(std::string_view label, std::string_view text);

/// The greatest parts of a bill of energy, a line each.
std::string shares_text(const Bill& bill);

/// The lines on the data and the model.
std::string model_text(const Result& result);

/// A line on run.repeats, if there is more than one seed.
std::string seeds_text(const Result& result);

/// Each note as a paragraph.
std::string notes_text(std::span<const std::string> notes);

}  // namespace hdxbar
