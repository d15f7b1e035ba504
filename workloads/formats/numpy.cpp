// NumPy: an .npy file, an .npz file, or a folder of .npy files.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hdc/io/npy.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/named_arrays.hpp"
#include "workloads/formats/sparse.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

bool looks_like_numpy(const Source& source, const Request& /*request*/) {
  return is_npy(source.bytes) || std::ranges::any_of(source.members, is_npy, &Member::bytes);
}

Contents read_numpy(Source source, const Request& request) {
  if (source.members.empty()) {
    const Array array = parse_npy(std::exchange(source.bytes, {}), source.name);
    return {array_records(array, source.name, request)};
  }
  StoredArrays arrays;
  for (auto& [name, array] : parse_npz(source.members, source.name)) {
    arrays[name].array = std::move(array);
  }
  for (const Member& member : std::exchange(source.members, {})) {
    std::filesystem::path path = member.name;
    if (path.extension() == ".npy") continue;
    const std::string fault = fmt::format(
        "is the file {}, and no .npy array; labels in a file of their own go in "
        "data.train_labels and data.test_labels",
        shown(member.name));
    arrays.emplace(path.replace_extension(), StoredArray{.fault = fault});
  }
  join_sparse_members(arrays, source.name);
  return read_named_arrays(arrays, source.name, request);
}

}  // namespace

const Format numpy_format{"numpy", "label text features ignore categorical", looks_like_numpy,
                          read_numpy};

}  // namespace hdxbar
