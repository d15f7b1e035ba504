// For the parsers that take a path.
#pragma once

#include <fstream>
#include <string>
#include <string_view>

namespace hdxbar {

/// Writes the bytes into the current folder, and returns the file's name.
inline std::string input_file(const std::string& name, std::string_view bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

}  // namespace hdxbar
