// A file that is compiled into the program; see hdxbar_embed() in cmake/layers.cmake.
#pragma once

#include <string_view>

namespace hdxbar {

struct EmbeddedFile {
  std::string_view path;
  std::string_view bytes;
};

}  // namespace hdxbar
