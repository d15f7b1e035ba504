// HDF5 files, through its library. A dataset is named by its path, as in train/X.
#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/linked/hdf5_lock.hpp"
#include "workloads/formats/named_arrays.hpp"
#include "workloads/formats/signatures.hpp"
#include "workloads/formats/sparse.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

/// Owns one of HDF5's identifiers, which is negative if it could not be opened.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// Keeps HDF5 from printing its errors.
class Silence {
 public:
  Silence() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &context_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { H5Eset_auto2(H5E_DEFAULT, printer_, context_); }

 private:
  H5E_auto2_t printer_ = nullptr;
  void* context_ = nullptr;
};

void check_hdf5(bool succeeded, const std::string& place) {
  require(succeeded, place + " is cut short or damaged; get a new copy");
}

std::vector<std::size_t> extent_of(hid_t space) {
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  std::vector<hsize_t> shape(std::max(H5Sget_simple_extent_ndims(space), 0));
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  return {shape.begin(), shape.end()};
}

/// Reads all values of a dataset or an attribute as a type. False if it cannot.
using Fetch = std::function<bool(hid_t type, void* values)>;

template <class T>
std::vector<T> fetch_values(const Fetch& fetch, hid_t type, const std::vector<std::size_t>& shape,
                            const std::string& place) {
  std::vector<T> values(checked_count(shape, sizeof(T), place));
  check_hdf5(values.empty() || fetch(type, static_cast<void*>(values.data())), place);
  return values;
}

std::vector<std::string> fetch_strings(const Fetch& fetch, hid_t type,
                                       std::vector<std::size_t> shape, const std::string& place) {
  std::vector<std::string> strings(checked_count(shape, sizeof(std::string), place));
  if (H5Tis_variable_str(type) > 0) {
    const std::vector<char*> texts = fetch_values<char*>(fetch, type, shape, place);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (texts[i] != nullptr) strings[i] = texts[i];
      H5free_memory(texts[i]);
    }
    return strings;
  }
  const std::size_t width = shape.emplace_back(H5Tget_size(type));
  const std::vector<char> bytes = fetch_values<char>(fetch, type, shape, place);
  for (std::size_t i = 0; i < strings.size(); ++i) {
    const std::string_view padded(bytes.data() + i * width, width);
    strings[i] = padded.substr(0, padded.find('\0'));
  }
  return strings;
}

Array fetch_array(const Fetch& fetch, hid_t type, const std::vector<std::size_t>& shape,
                  const std::string& place) {
  const auto as = [&]<class T>(T /*kind*/, hid_t native) {
    return Array{shape, fetch_values<T>(fetch, native, shape, place)};
  };
  const H5T_class_t kind = H5Tget_class(type);
  const std::size_t bytes = H5Tget_size(type);
  if (kind == H5T_STRING) return {shape, fetch_strings(fetch, type, shape, place)};
  if (kind == H5T_FLOAT && bytes > 4) return as(0.0, H5T_NATIVE_DOUBLE);
  const bool has_sign = kind == H5T_FLOAT || H5Tget_sign(type) != H5T_SGN_NONE;
  if (bytes == 1 && !has_sign) return as(std::uint8_t{}, H5T_NATIVE_UINT8);
  if (kind == H5T_FLOAT || bytes <= 2) return as(0.0F, H5T_NATIVE_FLOAT);
  return has_sign ? as(std::int64_t{}, H5T_NATIVE_INT64) : as(std::uint64_t{}, H5T_NATIVE_UINT64);
}

std::string type_fault(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM || kind == H5T_STRING) return "";
  return "is neither real numbers nor strings; save each of its fields as a dataset of its own";
}

constexpr const char* lies_elsewhere = "lies in other files; name the file that has its values";

/// The library would give zeros for a part in a file that is missing.
std::string storage_fault(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(*creation) == H5D_VIRTUAL || H5Pget_external_count(*creation) > 0) {
    return lies_elsewhere;
  }
  for (int i = 0; i < H5Pget_nfilters(*creation); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = H5Pget_filter2(*creation, i, nullptr, nullptr, nullptr,
                                               name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    return fmt::format(
        "is packed with the filter {}, which is not at hand; save it with "
        "compression='gzip'",
        shown(name.data()));
  }
  return "";
}

StoredArray stored_dataset(hid_t file, hid_t dataset, const std::string& path,
                           const std::string& place) {
  std::string fault = type_fault(*Handle(H5Dget_type(dataset)));
  if (fault.empty()) fault = storage_fault(dataset);
  const std::vector<std::size_t> shape = extent_of(*Handle(H5Dget_space(dataset)));
  const auto read = [=] {
    const Handle opened(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
    const auto fetch = [&](hid_t type, void* values) {
      return H5Dread(*opened, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
    };
    return fetch_array(fetch, *Handle(H5Dget_type(*opened)), shape, place);
  };
  return {.shape = shape, .read = read, .fault = fault};
}

/// AnnData and h5sparse keep a sparse matrix's shape and layout as attributes of its group.
void add_sparse_attributes(hid_t group, const std::string& path, StoredArrays& arrays) {
  for (const auto& [name, part] : {std::pair{"shape", "/shape"},
                                   {"h5sparse_shape", "/shape"},
                                   {"encoding-type", "/format"},
                                   {"h5sparse_format", "/format"}}) {
    const Handle attribute(H5Aopen(group, name, H5P_DEFAULT));
    const Handle type(H5Aget_type(*attribute));
    if (!type_fault(*type).empty()) continue;
    const Array value =
        fetch_array([&](hid_t as, void* values) { return H5Aread(*attribute, as, values) >= 0; },
                    *type, extent_of(*Handle(H5Aget_space(*attribute))), path);
    arrays[path + part] = {.shape = value.shape, .read = [value] { return Array(value); }};
  }
}

StoredArrays list_datasets(hid_t file, const std::string& source) {
  std::map<std::string, H5L_type_t> links;
  const auto note = [](hid_t, const char* path, const H5L_info_t* link, void* found) -> herr_t {
    static_cast<decltype(links)*>(found)->emplace(path, link->type);
    return 0;
  };
  check_hdf5(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, note, &links) >= 0, source);
  const Handle access(H5Pcreate(H5P_LINK_ACCESS));
  H5Pset_elink_cb(*access, [](auto...) -> herr_t { return -1; }, nullptr);
  StoredArrays arrays;
  for (const auto& [path, link] : links) {
    const Handle object(H5Oopen(file, std::string(utf8_text(path, source)).c_str(), *access));
    if (*object < 0) {
      arrays[path].fault = link == H5L_TYPE_HARD ? "is damaged; get a new copy" : lies_elsewhere;
    } else if (H5Iget_type(*object) == H5I_DATASET) {
      arrays[path] = stored_dataset(file, *object, path, fmt::format("{} in {}", path, source));
    } else if (H5Aexists(*object, "pandas_type") > 0) {
      // Its columns lie in blocks by their types, beside an index that could pass for the labels.
      throw InputError(source +
                       " is a pandas HDFStore, which is not read; convert it in Python with "
                       "pandas.read_hdf(FILE).to_csv('data.csv', index=False)");
    } else if (links.contains(path + "/indptr")) {
      add_sparse_attributes(*object, path, arrays);
    }
  }
  return arrays;
}

Contents read_hdf5(Source source, const Request& request) {
  const std::scoped_lock lock(hdf5_mutex);
  const Silence silence;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_core(*access, 1 << 16, false);
  H5Pset_file_image(*access, source.single_file().data(), source.bytes.size());
  std::string().swap(source.bytes);
  // The name must be that of no file on the disk.
  const Handle file(H5Fopen("/dev/null/image", H5F_ACC_RDONLY, *access));
  check_hdf5(*file >= 0, source.name);
  StoredArrays arrays = list_datasets(*file, source.name);
  join_sparse_members(arrays, source.name);
  return read_named_arrays(arrays, source.name, request);
}

}  // namespace

const Format hdf5_format{"hdf5", "label text features ignore categorical layout", looks_like_hdf5,
                         read_hdf5};

}  // namespace hdxbar
