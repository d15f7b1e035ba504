// NumPy: an .npy file, an .npz file, or a folder of .npy files.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hdc/error.hpp"
#include "hdc/io/npy.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/named_arrays.hpp"
#include "workloads/formats/sparse.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

bool looks_like_numpy(const Source& source, const Request& /*request*/) {
  return is_npy(source.bytes) || is_npz(source.bytes, source.name) ||
         std::ranges::any_of(source.members, is_npy, &Member::bytes);
}

/// `member` has at least the array's header.
StoredArray stored_npy(const Member& member, const Source& source) {
  if (!member.name.ends_with(".npy")) {
    return {.fault = fmt::format("is the file {}, and no .npy array; labels in a file of their own "
                                 "go in data.train_labels and data.test_labels",
                                 shown(member.name))};
  }
  const auto read = [&] {
    const std::string place = fmt::format("{} in {}", member.name, source.name);
    if (!source.members.empty()) return parse_npy(member.bytes, place);
    return parse_npy(read_member(source.bytes, source.name, member.name), place);
  };
  try {
    return {.shape = npy_shape(member.bytes, ""), .read = read};
  } catch (const InputError& error) {
    return {.fault = std::string(trimmed(error.what()))};
  }
}

Contents read_numpy(Source source, const Request& request) {
  const bool packed = is_archive(source.bytes);
  if (source.members.empty() && !packed) {
    const Array array = parse_npy(std::exchange(source.bytes, {}), source.name);
    return {array_records(array, source.name, request)};
  }
  const std::vector<Member> heads =
      packed ? read_heads(source.bytes, source.name, most_npy_header_bytes) : std::vector<Member>();
  StoredArrays arrays;
  for (const Member& member : packed ? heads : source.members) {
    const std::string name = std::filesystem::path(member.name).replace_extension();
    if (member.name.ends_with(".npy") || !arrays.contains(name)) {
      arrays[name] = stored_npy(member, source);
    }
  }
  join_sparse_members(arrays, source.name);
  return read_named_arrays(arrays, source.name, request);
}

}  // namespace

const Format numpy_format{"numpy", "label text features ignore categorical layout",
                          looks_like_numpy, read_numpy};

}  // namespace hdxbar
