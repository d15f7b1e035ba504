// NumPy and Python's standard library as an outside check on file formats.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "tests/support/files.hpp"

namespace hdxbar {

/// Runs a script in `folder`, with NumPy as np. False if it fails, as on an assertion.
inline bool run_numpy(const ScratchFolder& folder, std::string_view script) {
  folder.write("script.py", "import numpy as np\n" + std::string(script));
  // Debian's python3-numpy serves this interpreter, whichever comes first on the path.
  return std::system(("cd '" + folder.path() + "' && /usr/bin/python3 script.py").c_str()) == 0;
}

}  // namespace hdxbar
