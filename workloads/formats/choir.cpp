// .choir_dat: int32 counts of features and classes, then float32 values and an int32 label for each
// sample; all little-endian.
#include <fmt/format.h>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/formats.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t word_bytes = 4;

std::uint32_t integer_at(std::string_view bytes, std::size_t offset) {
  return std::get<std::vector<std::uint32_t>>(
      *decode_numbers(bytes.substr(offset, word_bytes), {'u', word_bytes}))[0];
}

/// The format has no signature.
bool looks_like_choir(const Source& source, const Request& /*request*/) {
  return source.members.empty() &&
         std::filesystem::path(source.name).filename().native().contains(".choir_dat");
}

Contents read_choir(Source source, const Request& request) {
  const std::string_view bytes = source.single_file();
  const std::size_t features = bytes.size() < 2 * word_bytes ? 0 : integer_at(bytes, 0);
  const std::size_t row_bytes = (features + 1) * word_bytes;
  if (features == 0 || (bytes.size() - 2 * word_bytes) % row_bytes != 0) {
    throw InputError(
        fmt::format("{} is cut short or damaged: {} bytes are not whole samples of {} features",
                    source.name, bytes.size(), features));
  }
  const std::size_t classes = integer_at(bytes, word_bytes);
  std::string values;
  std::vector<std::string> labels;
  for (std::size_t at = 2 * word_bytes; at < bytes.size(); at += row_bytes) {
    values += bytes.substr(at, features * word_bytes);
    const std::size_t label = integer_at(bytes, at + features * word_bytes);
    if (label > classes) {  // Labels may count from 0 or from 1.
      throw InputError(fmt::format("{} is damaged: sample {} has the label {}, of {} classes",
                                   source.name, labels.size() + 1, label, classes));
    }
    labels.push_back(std::to_string(label));
  }
  const Array array{{labels.size(), features}, *decode_numbers(values, {'f', word_bytes})};
  return {labelled_records(array, std::move(labels), source.name, request)};
}

}  // namespace

const Format choir_format{"choir", "ignore categorical", looks_like_choir, read_choir};

}  // namespace hdxbar
