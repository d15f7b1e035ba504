// NumPy's .npy and .npz files.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "hdc/io/archive.hpp"
#include "hdc/io/array.hpp"

namespace hdxbar {

bool is_npy(std::string_view bytes);

/// Reads versions 1 to 3. Booleans become uint8 and strings UTF-8. Pickles, records, complex
/// numbers and damage are InputErrors that name `name`.
Array parse_npy(std::string_view bytes, std::string_view name);

/// The header of an array that can be read is no longer than this.
inline constexpr std::size_t most_npy_header_bytes = 4096;

/// From the header alone, with the errors of parse_npy() that it shows.
std::vector<std::size_t> npy_shape(std::string_view bytes, std::string_view name);

/// A file of version 1, which numpy.load() reads without pickles.
std::string npy_bytes(const Array& array);

/// Every .npy member, under its name without that ending. Other members are passed over.
NamedArrays parse_npz(std::string_view bytes, std::string_view name);
NamedArrays parse_npz(std::span<const Member> members, std::string_view name);

std::string npz_bytes(const NamedArrays& arrays);

}  // namespace hdxbar
