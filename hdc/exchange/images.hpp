// Memory images for Verilog's $readmemh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "hdc/io/outputs.hpp"
#include "hdc/matrix.hpp"

namespace hdxbar {

/// A memory whose words each hold `fields` numbers of `bits` bits, with field 0 in the lowest bits.
struct Image {
  std::string_view name;
  std::string_view meaning;
  std::size_t words = 0;
  std::size_t fields = 1;
  std::size_t bits = 32;  ///< 1, or a multiple of 4.
  std::function<std::int64_t(std::size_t word, std::size_t field)> value;
};

/// A word for each of `rows`, which must outlive the image.
Image bit_image(std::string_view name, std::string_view meaning, const BitMatrix& rows);

/// The files of an export, before they are written.
class ImageSet {
 public:
  ImageSet();

  /// Adds NAME.hex.
  void add(const Image& image);
  /// Adds a localparam to model.vh.
  void define(std::string_view name, std::size_t value);
  /// Adds a copy of the project's file rtl/PATH, under `name` if one is given.
  void add_source(std::string_view path, std::string_view name = {});
  /// Adds rtl/bench/FILE as the encoder's part of the test bench: a module `encoder_check`, whose
  /// task `check` compares the encoder's images with the golden queries.
  void add_encoder_check(std::string_view file);

  /// Throws an InputError if a file would replace an input, or one that is not ours.
  void write(const std::filesystem::path& folder, std::span<const InputFile> inputs) const;

 private:
  std::vector<Member> files_;  ///< The first is model.vh.
};

}  // namespace hdxbar
