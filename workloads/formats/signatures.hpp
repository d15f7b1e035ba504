// Tells the formats that only an outside library can read. A lean build knows them too.
#pragma once

#include <cstddef>
#include <string_view>

#include "workloads/formats/formats.hpp"

namespace hdxbar {

inline constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";
inline constexpr std::size_t matlab_header_bytes = 128;

/// The signature may follow a block of the user's, of 512 bytes or a higher power of two.
inline bool is_hdf5(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); at = at == 0 ? 512 : 2 * at) {
    if (bytes.substr(at).starts_with(hdf5_signature)) return true;
  }
  return false;
}

inline bool looks_like_hdf5(const Source& source, const Request& /*request*/) {
  return is_hdf5(source.bytes);
}

/// The header's text is free. It ends with a version, 0x100 or 0x200, and a mark of the byte order.
inline bool looks_like_matlab(const Source& source, const Request& /*request*/) {
  using namespace std::string_view_literals;
  const std::string_view bytes = source.bytes;
  if (bytes.starts_with("MATLAB 5.0 MAT") || bytes.starts_with("MATLAB 7.3 MAT")) return true;
  const auto end = bytes.size() < matlab_header_bytes ? "" : bytes.substr(124, 4);
  return end == "\0\1IM"sv || end == "\1\0MI"sv || end == "\0\2IM"sv || end == "\2\0MI"sv;
}

}  // namespace hdxbar
