#include "workloads/formats/sparse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"

namespace hdxbar {
namespace {

InputError damaged_sparse(std::string_view name) {
  return InputError(fmt::format(
      "{} is a damaged sparse matrix: its indices do not fit its shape and its values", name));
}

constexpr std::array sparse_parts{"data", "shape", "format", "indptr",  "indices",
                                  "row",  "col",   "coords", "offsets", "_is_array"};

/// The members of a file whose names begin with one prefix: "" from scipy.sparse.save_npz(), one
/// such as "X_" from a user who saved the parts by hand, or a group's name in HDF5.
class ScipyMembers {
 public:
  ScipyMembers(const StoredArrays& arrays, const std::string& prefix) {
    for (const char* part : sparse_parts) {
      const auto found = arrays.find(prefix + part);
      if (found != arrays.end() && found->second.fault.empty()) parts_.emplace(part, found->second);
    }
  }

  bool is_matrix() const {
    return has("data") &&
           (has("indptr") || (has("shape") && (has("coords") || has("col") || has("offsets"))));
  }

  StoredArray stored(const std::string& name) const {
    const bool has_shape = has("shape") && parts_.at("shape").shape == std::vector<std::size_t>{2};
    const auto shape = has_shape ? sparse_indices(at("shape"), name) : std::vector<std::size_t>();
    const std::string layout = has_shape ? format(shape) : "";
    const bool by_pairs = layout == "coo" && (has("coords") || (has("row") && has("col")));
    if (!by_pairs && !((layout == "csr" || layout == "csc") && has("indptr") && has("indices"))) {
      return {.fault =
                  "is a sparse matrix in a layout that is not read; save its tocsr() with "
                  "scipy.sparse.save_npz()"};
    }
    return {
        .shape = shape, .read = [=, *this] { return read(shape, layout, name); }, .sparse = true};
  }

 private:
  bool has(const char* part) const { return parts_.contains(part); }
  Array at(const char* part) const { return parts_.at(part).read(); }

  Array read(const std::vector<std::size_t>& shape, std::string_view layout,
             std::string_view name) const {
    SparseMatrix matrix{.shape = shape, .values = at("data")};
    if (layout == "coo" && has("coords")) {
      matrix.rows = sparse_indices(at("coords"), name);
      const std::size_t half = matrix.rows.size() / 2;
      matrix.columns.assign(matrix.rows.begin() + std::ssize(matrix.rows) / 2, matrix.rows.end());
      matrix.rows.resize(half);
    } else if (layout == "coo") {
      matrix.rows = sparse_indices(at("row"), name);
      matrix.columns = sparse_indices(at("col"), name);
    } else {
      matrix.rows = expand_starts(sparse_indices(at("indptr"), name), matrix.values.size(), name);
      matrix.columns = sparse_indices(at("indices"), name);
      if (layout == "csc") std::swap(matrix.rows, matrix.columns);
    }
    return full_matrix(matrix, name);
  }

  /// As the file states it, or else as the members show it. Empty if they leave it open.
  std::string format(const std::vector<std::size_t>& shape) const {
    const Array stated = has("format") ? at("format") : Array();
    const auto* words = stated.get_if<std::string>();
    if (words != nullptr && words->size() == 1) return words->front().substr(0, 3);
    if (!has("indptr")) return "coo";
    if (shape[0] == shape[1]) return "";
    return parts_.at("indptr").shape == std::vector{shape[0] + 1} ? "csr" : "csc";
  }

  StoredArrays parts_;
};

}  // namespace

std::vector<std::size_t> sparse_indices(const Array& array, std::string_view name) {
  if (array.get_if<std::string>() != nullptr) throw damaged_sparse(name);
  std::vector<std::size_t> indices(array.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const double index = array.number(i);
    if (index < 0 || index > 0x1p53 || index != std::floor(index)) throw damaged_sparse(name);
    indices[i] = static_cast<std::size_t>(index);
  }
  return indices;
}

std::vector<std::size_t> expand_starts(const std::vector<std::size_t>& starts, std::size_t count,
                                       std::string_view name) {
  if (starts.empty() || starts.front() != 0 || starts.back() != count ||
      !std::ranges::is_sorted(starts)) {
    throw damaged_sparse(name);
  }
  std::vector<std::size_t> lines;
  for (std::size_t line = 0; line + 1 < starts.size(); ++line) lines.resize(starts[line + 1], line);
  return lines;
}

Array full_matrix(const SparseMatrix& matrix, std::string_view name) {
  const std::size_t count = matrix.values.size();
  if (matrix.shape.size() != 2 || matrix.rows.size() != count || matrix.columns.size() != count) {
    throw damaged_sparse(name);
  }
  const std::size_t height = matrix.shape[0];
  const std::size_t width = matrix.shape[1];
  const auto make_full = [&]<class T>(const std::vector<T>& values) -> Array {
    if (width > 0 && height > most_unpacked_bytes / sizeof(T) / width) {
      throw InputError(
          fmt::format("{} is a sparse matrix of {} x {}, which in full is past the limit of {} "
                      "MiB; use a part of it",
                      name, height, width, most_unpacked_bytes >> 20U));
    }
    std::vector<T> full(height * width);
    for (std::size_t k = 0; k < count; ++k) {
      if (matrix.rows[k] >= height || matrix.columns[k] >= width) throw damaged_sparse(name);
      full[matrix.rows[k] * width + matrix.columns[k]] += values[k];
    }
    return {matrix.shape, std::move(full)};
  };
  return std::visit(make_full, matrix.values.values);
}

void join_sparse_members(StoredArrays& arrays, std::string_view source) {
  constexpr std::string_view ending = "data";
  std::vector<std::string> prefixes;
  for (const auto& [name, stored] : arrays) {
    if (name.ends_with(ending)) prefixes.push_back(name.substr(0, name.size() - ending.size()));
  }
  for (const std::string& prefix : prefixes) {
    const ScipyMembers members(arrays, prefix);
    if (!members.is_matrix()) continue;
    const std::string name = prefix + std::string(ending);
    for (const char* part : sparse_parts) arrays.erase(prefix + part);
    arrays[name] = members.stored(fmt::format("{} in {}", name, source));
  }
}

}  // namespace hdxbar
