// NumPy: an .npy file, an .npz file, or a folder of .npy files.
#include <algorithm>
#include <utility>

#include "hdc/io/npy.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/named_arrays.hpp"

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
  const NamedArrays arrays = parse_npz(std::exchange(source.members, {}), source.name);
  return read_named_arrays(arrays, source.name, request);
}

}  // namespace

const Format numpy_format{"numpy", "label features ignore categorical", looks_like_numpy,
                          read_numpy};

}  // namespace hdxbar
