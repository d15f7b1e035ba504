// MATLAB .mat files of versions 5 to 7.3, through matio.
#include <fmt/format.h>
#include <matio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "hdc/error.hpp"
#include "hdc/io/archive.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/linked/hdf5_lock.hpp"
#include "workloads/formats/linked/matlab_values.hpp"
#include "workloads/formats/named_arrays.hpp"
#include "workloads/formats/signatures.hpp"

namespace hdxbar {
namespace {

/// matio reads only from a path, so the bytes are given one that leads to memory.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("mat", MFD_CLOEXEC)) {
    if (write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes)) {
      close(descriptor_);
      throw std::bad_alloc();
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

/// matio reports faults to one global function. hdf5_mutex guards this.
bool matio_failed = false;

InputError damaged(std::string_view name) {
  return InputError(fmt::format(
      "{} is cut short or damaged, or is a MATLAB 7.3 file that has yet to be unpacked", name));
}

/// matio neither notices a cut nor verifies checksums. Up to version 7, a file is a row of
/// elements, one for each variable. This gives the zlib stream of each that is compressed.
std::vector<std::string_view> packed_elements(std::string_view bytes, std::string_view name) {
  constexpr double compressed = 15;
  const bool big_endian = bytes[126] == 'M';
  std::vector<std::string_view> streams;
  for (bytes.remove_prefix(matlab_header_bytes); !bytes.empty();) {
    const Array tag{{}, *decode_numbers(bytes.substr(0, 8), {'u', 4, big_endian})};
    if (tag.size() < 2 || 8 + tag.number(1) > static_cast<double>(bytes.size()))
      throw damaged(name);
    const std::string_view body = bytes.substr(8, static_cast<std::size_t>(tag.number(1)));
    streams.push_back(tag.number(0) == compressed ? body : "");
    bytes.remove_prefix(8 + body.size());
  }
  return streams;
}

/// An open file. The fields of a single struct count as variables named struct.field.
class MatFile {
 public:
  MatFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
    matio_failed = false;
    Mat_LogInitFunc("hdxbar", [](int level, auto* /*message*/) {
      matio_failed |= level <= MATIO_LOG_LEVEL_CRITICAL;
    });
    if (bytes.size() < matlab_header_bytes) throw damaged(name_);
    // HDF5, which holds version 7.3, insists on a real path.
    if (!is_hdf5(bytes)) memory_.emplace(bytes);
    file_.reset(Mat_Open((memory_ ? memory_->path() : name_).c_str(), MAT_ACC_RDONLY));
    if (!file_ || Mat_GetVersion(file_.get()) != (memory_ ? MAT_FT_MAT5 : MAT_FT_MAT73)) {
      throw damaged(name_);
    }
    const auto streams = memory_ ? packed_elements(bytes, name_) : std::vector<std::string_view>();
    while (matvar_t* const variable = Mat_VarReadNextInfo(file_.get())) {
      const std::size_t index = variables_.size();
      variables_.emplace_back(variable, Mat_VarFree);
      if (variable->name != nullptr && *variable->name != '\0') {
        add(variable, variable->name, index < streams.size() ? streams[index] : "");
      } else if (variable->class_type != MAT_C_UINT8) {
        // matio gives an object no name. A nameless array of bytes holds the objects' insides.
        add(nullptr, variable->class_type == MAT_C_OPAQUE ? "an object" : "a nameless array", "");
      }
    }
    if (matio_failed || variables_.size() < streams.size()) throw damaged(name_);
  }

  StoredArrays arrays;

 private:
  void add(matvar_t* variable, const std::string& name, std::string_view stream) {
    if (variable == nullptr || variable->class_type != MAT_C_STRUCT ||
        matlab::shape_of(*variable) != std::vector<std::size_t>{1, 1}) {
      arrays[name] = stored(variable, fmt::format("{} in {}", name, name_), stream);
      return;
    }
    // Of two fields with one name, the first counts, as in SciPy.
    for (unsigned i = Mat_VarGetNumberOfFields(variable); i-- > 0;) {
      add(Mat_VarGetStructFieldByIndex(variable, i, 0),
          fmt::format("{}.{}", name, Mat_VarGetStructFieldnames(variable)[i]), stream);
    }
  }

  StoredArray stored(matvar_t* variable, const std::string& place, std::string_view stream) const {
    const matlab::Kind kind = matlab::kind_of(variable);
    if (kind == matlab::Kind::other) {
      return {.fault =
                  "is neither real numbers, characters nor a cell array of those; save it as one "
                  "of them, as double(), cellstr() or table2array() gives, and in version 7"};
    }
    StoredArray array{.shape = matlab::shape_of(*variable),
                      .sparse = variable->class_type == MAT_C_SPARSE};
    if (kind != matlab::Kind::matrices) {
      array.read = [=, this] { return matlab::values_of(load(*variable, place, stream), place); };
      return array;
    }
    array.read_cells = [=, this] {
      std::vector<Array> cells;
      for (matvar_t* cell : matlab::cells_of(load(*variable, place, stream))) {
        cells.push_back(matlab::values_of(*cell, place));
      }
      return cells;
    };
    return array;
  }

  matvar_t& load(matvar_t& variable, const std::string& place, std::string_view stream) const {
    if (!stream.empty()) inflate_zlib(stream, name_);
    const bool has_cells = variable.class_type == MAT_C_CELL;
    std::size_t bytes = 0;
    for (const matvar_t* part : has_cells ? matlab::cells_of(variable) : std::vector{&variable}) {
      const std::size_t item = std::max<std::size_t>(Mat_SizeOfClass(part->class_type), 1);
      check_size(bytes += item * checked_count({part->dims, part->dims + part->rank}, item, place),
                 place);
    }
    if (bytes > 0 && (Mat_VarReadDataAll(file_.get(), &variable) != 0 || matio_failed)) {
      throw damaged(name_);
    }
    return variable;
  }

  std::string name_;
  std::optional<MemoryFile> memory_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  std::vector<std::unique_ptr<matvar_t, void (*)(matvar_t*)>> variables_;
};

Contents read_matlab(Source source, const Request& request) {
  const std::scoped_lock lock(hdf5_mutex);
  const MatFile file(source.single_file(), source.name);
  return read_named_arrays(file.arrays, source.name, request);
}

}  // namespace

const Format matlab_format{"matlab", "label text features ignore categorical layout",
                           looks_like_matlab, read_matlab};

}  // namespace hdxbar
