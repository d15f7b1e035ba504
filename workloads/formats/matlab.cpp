// MATLAB .mat files of versions 5 to 7.3, through matio.
#include <fmt/format.h>
#include <matio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "hdc/error.hpp"
#include "hdc/io/archive.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/named_arrays.hpp"
#include "workloads/formats/sparse.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t header_bytes = 128;
constexpr std::string_view hdf5_signature = "MATLAB 7.3 MAT";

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

InputError damaged(std::string_view name) {
  return InputError(fmt::format(
      "{} is cut short or damaged, or is a MATLAB 7.3 file that has yet to be unpacked", name));
}

/// matio neither notices a cut nor verifies checksums. Up to version 7, a file is a row of
/// elements, each with a type and a length; type 15 is a zlib stream.
void check_elements(std::string_view bytes, std::string_view name) {
  const bool big_endian = bytes[126] == 'M';
  std::size_t unpacked = 0;
  for (bytes.remove_prefix(header_bytes); !bytes.empty();) {
    const Array tag{{}, *decode_numbers(bytes.substr(0, 8), {'u', 4, big_endian})};
    if (tag.size() < 2 || 8 + tag.number(1) > static_cast<double>(bytes.size()))
      throw damaged(name);
    const std::string_view body = bytes.substr(8, static_cast<std::size_t>(tag.number(1)));
    if (tag.number(0) == 15) check_size(unpacked += inflate_zlib(body, name).size(), name);
    bytes.remove_prefix(8 + body.size());
  }
}

std::optional<NumberType> number_type(const matvar_t& variable) {
  static const std::map<matio_types, char> kinds{
      {MAT_T_DOUBLE, 'f'}, {MAT_T_SINGLE, 'f'}, {MAT_T_INT8, 'i'},  {MAT_T_INT16, 'i'},
      {MAT_T_INT32, 'i'},  {MAT_T_INT64, 'i'},  {MAT_T_UINT8, 'u'}, {MAT_T_UINT16, 'u'},
      {MAT_T_UINT32, 'u'}, {MAT_T_UINT64, 'u'}, {MAT_T_UTF8, 'u'},  {MAT_T_UTF16, 'u'}};
  if (variable.isComplex != 0 || !kinds.contains(variable.data_type)) return std::nullopt;
  return NumberType{kinds.at(variable.data_type), Mat_SizeOf(variable.data_type),
                    std::endian::native == std::endian::big};
}

std::optional<Array> numeric_array(const matvar_t& variable) {
  const std::optional<NumberType> known = number_type(variable);
  if (!known) return std::nullopt;
  const NumberType type = *known;
  const std::vector<std::size_t> shape(variable.dims, variable.dims + variable.rank);
  const std::string_view bytes(static_cast<const char*>(variable.data), variable.nbytes);
  if (variable.data_type == MAT_T_UTF8 && shape.front() == 1) {
    return Array{{1, bytes.size()}, *decode_numbers(bytes, type)};
  }
  check_array_bytes(shape, type.bytes, bytes.size(), "a MATLAB array");
  return from_column_major(shape, *decode_numbers(bytes, type));
}

/// One string for each row of a character matrix.
std::vector<std::string> rows_of(const matvar_t* variable) {
  if (variable == nullptr || variable->class_type != MAT_C_CHAR || variable->data == nullptr)
    return {};
  const std::optional<Array> codes = numeric_array(*variable);
  if (!codes || codes->size() == 0) return {};
  std::vector<std::u16string> rows(codes->shape.front());
  for (std::size_t i = 0; i < codes->size(); ++i) {
    rows[i / (codes->size() / rows.size())] += static_cast<char16_t>(codes->number(i));
  }
  std::vector<std::string> strings;
  strings.reserve(rows.size());
  for (const std::u16string& row : rows) {
    strings.push_back(variable->data_type == MAT_T_UTF8
                          ? std::string(row.begin(), row.end())
                          : boost::locale::conv::utf_to_utf<char>(row));
  }
  return strings;
}

/// Numbers, characters, or a cell array of strings.
std::optional<Array> to_array(matvar_t& variable) {
  if (variable.class_type == MAT_C_CHAR) {
    std::vector<std::string> rows = rows_of(&variable);
    return Array{{rows.size()}, std::move(rows)};
  }
  if (variable.class_type != MAT_C_CELL) return numeric_array(variable);
  std::vector<std::string> cells;
  for (int i = 0; const matvar_t* cell = Mat_VarGetCell(&variable, i); ++i) {
    if (cell->class_type != MAT_C_CHAR) return std::nullopt;
    const std::vector<std::string> rows = rows_of(cell);
    cells.push_back(rows.empty() ? "" : rows.front());
  }
  const std::vector<std::size_t> shape(variable.dims, variable.dims + variable.rank);
  check_array_bytes(shape, 1, cells.size(), "a MATLAB cell array");
  return from_column_major(shape, std::move(cells));
}

/// MATLAB stores a sparse matrix column by column.
SparseMatrix sparse_matrix(const matvar_t& variable, NumberType type, std::string_view name) {
  const auto& stored = *static_cast<const mat_sparse_t*>(variable.data);
  const std::vector<std::size_t> starts(stored.jc, stored.jc + stored.njc);
  const std::size_t count = starts.empty() ? 0 : starts.back();
  if (count > stored.nir || count > stored.ndata) throw damaged(name);
  return {{variable.dims, variable.dims + variable.rank},
          {stored.ir, stored.ir + count},
          expand_starts(starts, count, name),
          {{count},
           *decode_numbers({static_cast<const char*>(stored.data), count * type.bytes}, type)}};
}

/// Gathers a file's variables. The fields of a single struct count as variables named struct.field.
class Variables {
 public:
  explicit Variables(std::string_view source) : source_(source) {}

  void add(matvar_t& variable, bool is_read) {
    const std::string name = variable.name == nullptr ? "" : variable.name;
    if (name.empty()) {
      // matio gives an object no name. The other nameless variable holds the objects' insides.
      if (variable.class_type == MAT_C_OPAQUE) arrays["an object"] = unreadable();
      return;
    }
    if (!is_read || variable.class_type != MAT_C_STRUCT || variable.rank != 2 ||
        variable.dims[0] != 1 || variable.dims[1] != 1) {
      arrays[name] = convert(is_read ? &variable : nullptr, name);
      return;
    }
    for (unsigned i = 0; i < Mat_VarGetNumberOfFields(&variable); ++i) {
      const std::string field =
          fmt::format("{}.{}", name, Mat_VarGetStructFieldnames(&variable)[i]);
      arrays[field] = convert(Mat_VarGetStructFieldByIndex(&variable, i, 0), field);
    }
  }

  StoredArrays arrays;

 private:
  static StoredArray unreadable() {
    return {.fault =
                "is neither real numbers, characters nor a cell array of strings; save it as "
                "one of those, as double() or cellstr() gives"};
  }

  StoredArray convert(matvar_t* variable, std::string_view name) {
    if (variable == nullptr || variable->rank < 1) return unreadable();
    const std::vector<std::size_t> shape(variable->dims, variable->dims + variable->rank);
    if (std::ranges::count(shape, 0) > 0) return {.array = {shape, std::vector<float>()}};
    if (variable->data == nullptr) return unreadable();
    if (variable->class_type != MAT_C_SPARSE) {
      std::optional<Array> array = to_array(*variable);
      return array ? StoredArray{std::move(*array)} : unreadable();
    }
    const std::optional<NumberType> type = number_type(*variable);
    if (!type) return unreadable();
    const std::string place = fmt::format("{} in {}", name, source_);
    return full_matrix(sparse_matrix(*variable, *type, place), room_, place);
  }

  std::string_view source_;
  std::size_t room_ = most_unpacked_bytes;
};

StoredArrays parse_mat(std::string_view bytes, const std::string& name) {
  // matio reports faults to one global function, and HDF5 below it is not thread-safe.
  static std::mutex mutex;
  static bool failed = false;
  const std::scoped_lock lock(mutex);
  failed = false;
  Mat_LogInitFunc(
      "hdxbar", [](int level, char* /*message*/) { failed |= level <= MATIO_LOG_LEVEL_CRITICAL; });

  // HDF5, which holds version 7.3, insists on a real path.
  std::optional<MemoryFile> memory;
  if (!bytes.starts_with(hdf5_signature)) memory.emplace(bytes);
  const std::unique_ptr<mat_t, int (*)(mat_t*)> file(
      Mat_Open((memory ? memory->path() : name).c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!file || (!memory && Mat_GetVersion(file.get()) != MAT_FT_MAT73)) throw damaged(name);
  if (Mat_GetVersion(file.get()) == MAT_FT_MAT5) check_elements(bytes, name);
  Variables variables(name);
  std::size_t unpacked = 0;
  while (const std::unique_ptr<matvar_t, void (*)(matvar_t*)> variable{
      Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
    check_size(unpacked += Mat_VarGetSize(variable.get()), name);
    const bool is_read = Mat_VarReadDataAll(file.get(), variable.get()) == 0;
    if (!failed) variables.add(*variable, is_read);
  }
  if (failed) throw damaged(name);
  return std::move(variables.arrays);
}

bool looks_like_matlab(const Source& source, const Request& /*request*/) {
  return source.bytes.starts_with("MATLAB 5.0 MAT") || source.bytes.starts_with(hdf5_signature);
}

Contents read_matlab(Source source, const Request& request) {
  return read_named_arrays(parse_mat(source.single_file(), source.name), source.name, request);
}

}  // namespace

const Format matlab_format{"matlab", "label text features ignore categorical", looks_like_matlab,
                           read_matlab};

}  // namespace hdxbar
