// How UTF-8 text becomes the symbols of an n-gram encoder.
//
// Capitals count as small letters, by the simple case folding of Unicode. White space, control
// characters, bytes that are not UTF-8 and characters outside the alphabet count as a space, and a
// run of spaces as one. Every other character, accented ones too, is a symbol of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/samples.hpp"

namespace hdxbar {

inline constexpr std::size_t max_alphabet = 4096;
/// A training text of more bytes than this is a corpus, and not a sample.
inline constexpr std::size_t long_text_bytes = 10'000;

/// The space and the characters of `texts`, ascending; the most frequent if there are too many.
std::vector<char32_t> find_alphabet(std::span<const std::string> texts);

/// Indices into `alphabet`. A space stands before the first word and after the last.
std::vector<std::uint32_t> to_symbols(std::span<const char32_t> alphabet, std::string_view text);

/// Cuts each long text into pieces of about `piece_bytes`, at a space where there is one near.
/// The pieces are made longer if there would be more than `most_pieces`.
Samples cut_long_texts(const Samples& samples, std::size_t piece_bytes, std::size_t most_pieces);

}  // namespace hdxbar
