#include "workloads/formats/sparse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"

namespace hdxbar {
namespace {

InputError damaged_sparse(std::string_view name) {
  return InputError(fmt::format(
      "{} is a damaged sparse matrix: its indices do not fit its shape and its values", name));
}

/// The members of a file whose names begin with one prefix: "" from scipy.sparse.save_npz(), or
/// one such as "X_" from a user who saved the parts by hand.
class ScipyMembers {
 public:
  ScipyMembers(const StoredArrays& arrays, std::string prefix)
      : arrays_(arrays), prefix_(std::move(prefix)) {}

  bool is_matrix() const {
    return has("data") && has("shape") &&
           (has("indptr") || has("coords") || has("col") || has("offsets"));
  }

  StoredArray read(std::size_t& room, std::string_view name) const {
    SparseMatrix matrix{.shape = sparse_indices(at("shape"), name), .values = at("data")};
    const std::size_t count = matrix.values.size();
    const std::string layout = format(matrix.shape);
    if (layout == "coo" && has("coords")) {
      matrix.rows = sparse_indices(at("coords"), name);
      const std::size_t half = matrix.rows.size() / 2;
      matrix.columns.assign(matrix.rows.begin() + std::ssize(matrix.rows) / 2, matrix.rows.end());
      matrix.rows.resize(half);
    } else if (layout == "coo" && has("row") && has("col")) {
      matrix.rows = sparse_indices(at("row"), name);
      matrix.columns = sparse_indices(at("col"), name);
    } else if ((layout == "csr" || layout == "csc") && has("indptr") && has("indices")) {
      matrix.rows = expand_starts(sparse_indices(at("indptr"), name), count, name);
      matrix.columns = sparse_indices(at("indices"), name);
      if (layout == "csc") std::swap(matrix.rows, matrix.columns);
    } else {
      return {.fault =
                  "is a sparse matrix in a layout that is not read; save its tocsr() with "
                  "scipy.sparse.save_npz()"};
    }
    return full_matrix(matrix, room, name);
  }

 private:
  bool has(const char* part) const {
    const auto found = arrays_.find(prefix_ + part);
    return found != arrays_.end() && found->second.fault.empty();
  }
  const Array& at(const char* part) const { return arrays_.at(prefix_ + part).array; }

  /// As the file states it, or else as the members show it. Empty if they leave it open.
  std::string format(const std::vector<std::size_t>& shape) const {
    if (shape.size() != 2) return "";
    const auto* stated = has("format") ? at("format").get_if<std::string>() : nullptr;
    if (stated != nullptr && stated->size() == 1) return stated->front();
    if (!has("indptr")) return "coo";
    if (shape[0] == shape[1]) return "";
    return at("indptr").size() == shape[0] + 1 ? "csr" : "csc";
  }

  const StoredArrays& arrays_;
  std::string prefix_;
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

StoredArray full_matrix(const SparseMatrix& matrix, std::size_t& room, std::string_view name) {
  const std::size_t count = matrix.values.size();
  if (matrix.shape.size() != 2 || matrix.rows.size() != count || matrix.columns.size() != count) {
    throw damaged_sparse(name);
  }
  const std::size_t height = matrix.shape[0];
  const std::size_t width = matrix.shape[1];
  const auto make_full = [&]<class T>(const std::vector<T>& values) -> StoredArray {
    if (width > 0 && height > room / sizeof(T) / width) {
      return {.fault = fmt::format("is a sparse matrix of {} x {}, which in full takes the file "
                                   "past the limit of {} MiB; use a part of it",
                                   height, width, most_unpacked_bytes >> 20U)};
    }
    room -= height * width * sizeof(T);
    std::vector<T> full(height * width);
    for (std::size_t k = 0; k < count; ++k) {
      if (matrix.rows[k] >= height || matrix.columns[k] >= width) throw damaged_sparse(name);
      full[matrix.rows[k] * width + matrix.columns[k]] += values[k];
    }
    return {.array = {matrix.shape, std::move(full)}, .sparse = true};
  };
  return std::visit(make_full, matrix.values.values);
}

void join_sparse_members(StoredArrays& arrays, std::string_view source) {
  constexpr std::string_view ending = "data";
  std::vector<std::string> prefixes;
  for (const auto& [name, stored] : arrays) {
    if (name.ends_with(ending)) prefixes.push_back(name.substr(0, name.size() - ending.size()));
  }
  std::size_t room = most_unpacked_bytes;
  for (const std::string& prefix : prefixes) {
    const ScipyMembers members(arrays, prefix);
    if (!members.is_matrix()) continue;
    const std::string name = prefix + std::string(ending);
    arrays[name] = members.read(room, fmt::format("{} in {}", name, source));
    for (const char* part :
         {"shape", "format", "indptr", "indices", "row", "col", "coords", "offsets", "_is_array"}) {
      arrays.erase(prefix + part);
    }
  }
}

}  // namespace hdxbar
