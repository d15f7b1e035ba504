// Two zero bytes, a type, the number of axes, their lengths, then the values; all big-endian.
#include "workloads/formats/idx.hpp"

#include <fmt/format.h>

#include <map>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/formats.hpp"

namespace hdxbar {
namespace {

std::optional<NumberType> type_of(char code) {
  static const std::map<char, NumberType> types{{0x08, {'u', 1, true}}, {0x09, {'i', 1, true}},
                                                {0x0B, {'i', 2, true}}, {0x0C, {'i', 4, true}},
                                                {0x0D, {'f', 4, true}}, {0x0E, {'f', 8, true}}};
  return types.contains(code) ? std::optional(types.at(code)) : std::nullopt;
}

/// By custom, train-labels-idx1-ubyte lies beside train-images-idx3-ubyte.
std::optional<std::filesystem::path> labels_beside(std::filesystem::path images) {
  std::string name = images.filename();
  const std::size_t word = name.rfind("images");
  const std::size_t axes = name.rfind("idx3");
  if (word == std::string::npos || axes == std::string::npos) return std::nullopt;
  images.replace_filename(name.replace(word, 6, "labels").replace(axes, 4, "idx1"));
  std::error_code ignored;
  return std::filesystem::exists(images, ignored) ? std::optional(images) : std::nullopt;
}

bool looks_like_idx(const Source& source, const Request& /*request*/) {
  return is_idx(source.bytes);
}

Contents read_idx(Source source, const Request& request) {
  const Array images = parse_idx(source.single_file(), source.name);
  const auto path = labels_beside(source.name);
  if (!path || request.labels == LabelUse::elsewhere) {
    return {array_records(images, source.name, request)};
  }
  const Array labels = parse_idx(open_source(*path).bytes, path->string());
  return {labelled_records(images, array_labels(labels, path->string()), source.name, request)};
}

}  // namespace

bool is_idx(std::string_view bytes) {
  return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 && type_of(bytes[2]) && bytes[3] > 0;
}

Array parse_idx(std::string_view bytes, std::string_view name) {
  const std::size_t header = is_idx(bytes) ? 4 + 4 * bytes[3] : std::string_view::npos;
  if (header > bytes.size()) throw InputError(fmt::format("{} has no whole IDX header", name));
  const auto lengths = std::get<std::vector<std::uint32_t>>(
      *decode_numbers(bytes.substr(4, header - 4), {'u', 4, true}));
  const std::vector<std::size_t> shape(lengths.begin(), lengths.end());
  const NumberType type = *type_of(bytes[2]);
  check_array_bytes(shape, type.bytes, bytes.size() - header, name);
  return {shape, *decode_numbers(bytes.substr(header), type)};
}

const Format idx_format{"idx", "label ignore categorical", looks_like_idx, read_idx};

}  // namespace hdxbar
