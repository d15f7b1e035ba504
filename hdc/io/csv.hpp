// A user's text as a field of a CSV file.
#pragma once

#include <string>
#include <string_view>

namespace hdxbar {

/// Quotes the text where RFC 4180 needs it, and puts an apostrophe before anything that a
/// spreadsheet would run as a formula. Plain numbers such as -1 stay as they are.
std::string csv_field(std::string_view text);

}  // namespace hdxbar
