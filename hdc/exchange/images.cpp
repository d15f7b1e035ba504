#include "hdc/exchange/images.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <stdexcept>

#include "hdc/embedded_file.hpp"
#include "hdc/range.hpp"

namespace hdxbar {

std::span<const EmbeddedFile> rtl_files();

namespace {

constexpr std::string_view sizes_heading = "// The sizes of the memory images in this folder.\n";

/// Sources invite editing, so their first line has a checksum. An edited one is the user's.
std::string stamped_source(std::string_view text) {
  return fmt::format("// Written by hdxbar export ({:08x}).\n{}",
                     libdeflate_crc32(0, text.data(), text.size()), text);
}

void append_word(const Image& image, std::size_t word, std::string& text) {
  for (std::size_t digit = divide_up(image.fields * image.bits, 4); digit-- > 0;) {
    std::uint64_t nibble = 0;
    if (image.bits == 1) {
      const Range fields = block_of(digit, 4, image.fields);
      for (std::size_t field = fields.begin; field < fields.end; ++field) {
        nibble |= image.value(word, field) << (field - fields.begin);
      }
    } else {
      nibble = image.value(word, 4 * digit / image.bits) >> (4 * digit % image.bits);
    }
    text += "0123456789abcdef"[nibble % 16];
  }
  text += '\n';
}

bool is_our_image(std::string_view start) {
  const std::string_view heading = start.substr(0, start.find('\n'));
  return start.starts_with(sizes_heading) ||
         start == stamped_source(start.substr(start.find('\n') + 1)) ||
         (heading.starts_with("// ") && heading.find(" words of ") < heading.find(" bits: ") &&
          heading.contains(" bits: "));
}

}  // namespace

Image bit_image(std::string_view name, std::string_view meaning, const BitMatrix& rows) {
  return {
      name,        meaning,
      rows.rows(), rows.dimensions(),
      1,           [&rows](std::size_t row, std::size_t d) { return test_bit(rows.row(row), d); }};
}

ImageSet::ImageSet() : files_{{"model.vh", std::string(sizes_heading)}} {}

void ImageSet::add(const Image& image) {
  std::string text = fmt::format("// {} words of {} bits: {}\n", image.words,
                                 image.fields * image.bits, image.meaning);
  for (std::size_t word = 0; word < image.words; ++word) append_word(image, word, text);
  files_.push_back({fmt::format("{}.hex", image.name), std::move(text)});
}

void ImageSet::define(std::string_view name, std::size_t value) {
  files_.front().bytes += fmt::format("localparam integer {} = {};\n", name, value);
}

void ImageSet::add_source(std::string_view path, std::string_view name) {
  const std::filesystem::path whole = std::filesystem::path("rtl") / path;
  const std::span<const EmbeddedFile> sources = rtl_files();
  const auto found = std::ranges::find(sources, whole.native(), &EmbeddedFile::path);
  if (found == sources.end()) throw std::logic_error(whole.string() + " is not in the program");
  files_.push_back(
      {name.empty() ? whole.filename().string() : std::string(name), stamped_source(found->bytes)});
}

void ImageSet::add_encoder_check(std::string_view file) {
  add_source(fmt::format("bench/{}", file), "encoder_check.sv");
}

void ImageSet::write(const std::filesystem::path& folder, std::span<const InputFile> inputs) const {
  for (const Member& file : files_) check_output(folder / file.name, inputs, is_our_image);
  write_files(folder, files_);
}

}  // namespace hdxbar
