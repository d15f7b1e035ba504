// The command line.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace hdxbar {

/// Returns the exit status: 0 for success, 2 for bad input, 1 for anything else.
/// A progress bar goes to `errors` if `on_terminal` is set.
int run_cli(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors,
            bool on_terminal = false);

}  // namespace hdxbar
