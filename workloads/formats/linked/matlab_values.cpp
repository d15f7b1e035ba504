#include "workloads/formats/linked/matlab_values.hpp"

#include <fmt/format.h>
#include <matio.h>

#include <algorithm>
#include <bit>
#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <ranges>

#include "hdc/error.hpp"
#include "workloads/formats/sparse.hpp"
#include "workloads/text.hpp"

namespace hdxbar::matlab {
namespace {

using boost::locale::conv::utf_to_utf;

void check_values(bool sound, const std::string& place) {
  require(sound, place + " is cut short or damaged; get a new copy");
}

std::vector<std::size_t> dimensions(const matvar_t& variable) {
  return {variable.dims, variable.dims + variable.rank};
}

bool is_empty(const matvar_t& variable) {
  return variable.dims == nullptr || variable.rank == 0 ||
         std::ranges::count(dimensions(variable), 0) > 0;
}

/// The first `count` of `values`, which have the type of the variable.
Array::Values decoded(const matvar_t& variable, const void* values, std::size_t count,
                      const std::string& place) {
  static const std::map<matio_types, char> kinds{
      {MAT_T_DOUBLE, 'f'}, {MAT_T_SINGLE, 'f'}, {MAT_T_INT8, 'i'},  {MAT_T_INT16, 'i'},
      {MAT_T_INT32, 'i'},  {MAT_T_INT64, 'i'},  {MAT_T_UINT8, 'u'}, {MAT_T_UINT16, 'u'},
      {MAT_T_UINT32, 'u'}, {MAT_T_UINT64, 'u'}, {MAT_T_UTF16, 'u'}};
  check_values(kinds.contains(variable.data_type) && (values != nullptr || count == 0), place);
  const NumberType type{kinds.at(variable.data_type), Mat_SizeOf(variable.data_type),
                        std::endian::native == std::endian::big};
  return *decode_numbers({static_cast<const char*>(values), count * type.bytes}, type);
}

/// In MATLAB's own order, with the first index running fastest.
Array stored_numbers(const matvar_t& variable, const std::string& place) {
  const std::size_t bytes = std::max<std::size_t>(Mat_SizeOf(variable.data_type), 1);
  check_array_bytes(dimensions(variable), bytes, variable.nbytes, place);
  return {dimensions(variable), decoded(variable, variable.data, variable.nbytes / bytes, place)};
}

/// MATLAB stores a sparse matrix column by column.
Array sparse_numbers(const matvar_t& variable, const std::string& place) {
  const auto& stored = *static_cast<const mat_sparse_t*>(variable.data);
  check_values(stored.jc != nullptr && stored.njc > 0, place);
  const std::vector<std::size_t> starts(stored.jc, stored.jc + stored.njc);
  const std::size_t count = starts.back();
  check_values(count <= stored.nir && count <= stored.ndata, place);
  return full_matrix({dimensions(variable),
                      {stored.ir, stored.ir + count},
                      expand_starts(starts, count, place),
                      {{count}, decoded(variable, stored.data, count, place)}},
                     place);
}

/// An element is a UTF-16 unit, or in SciPy's files a whole character, even if it is stored as
/// UTF-8.
std::u32string characters(const matvar_t& variable, const std::string& place) {
  if (variable.data_type != MAT_T_UTF8) {
    const std::vector<float> codes = stored_numbers(variable, place).floats();
    check_values(std::ranges::all_of(codes, [](float c) { return c >= 0 && c < 0x110000; }), place);
    return {codes.begin(), codes.end()};
  }
  std::string bytes(static_cast<const char*>(variable.data), variable.nbytes);
  std::ranges::replace(bytes, '\0', ' ');
  utf8_text(bytes, place);
  std::u32string letters = utf_to_utf<char32_t>(bytes);
  const std::u16string units = utf_to_utf<char16_t>(bytes);
  if (variable.dims[0] == 1 || letters.size() == variable.dims[0] * variable.dims[1])
    return letters;
  check_array_bytes(dimensions(variable), 1, units.size(), place);
  return {units.begin(), units.end()};
}

std::vector<std::string> text_rows(const matvar_t& variable, const std::string& place) {
  const std::u32string letters = characters(variable, place);
  std::vector<std::u16string> rows(variable.dims[0]);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char32_t letter = letters[i] == 0 ? U' ' : letters[i];
    rows[i % rows.size()] += letter > 0xFFFF ? utf_to_utf<char16_t>(&letter, &letter + 1)
                                             : std::u16string(1, static_cast<char16_t>(letter));
  }
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  for (const std::u16string& row : rows) texts.push_back(utf_to_utf<char>(row));
  return texts;
}

/// As strings, which are read as numbers where they are such. An empty cell is a missing value.
Array table_cells(matvar_t& variable, const std::string& place) {
  std::vector<std::string> cells;
  for (matvar_t* cell : cells_of(variable)) {
    const Array value = values_of(*cell, place);
    const auto* texts = value.get_if<std::string>();
    if (value.size() == 0) {
      cells.emplace_back();
    } else {
      cells.push_back(texts != nullptr ? texts->front() : fmt::format("{}", value.number(0)));
    }
  }
  check_array_bytes(dimensions(variable), 1, cells.size(), place);
  return from_column_major(dimensions(variable), std::move(cells));
}

Kind plain_kind(const matvar_t* variable) {
  if (variable == nullptr || variable->isComplex != 0) return Kind::other;
  // matio also gives this class to a variable of version 7.3 whose own it cannot make out.
  if (variable->class_type == MAT_C_EMPTY) return is_empty(*variable) ? Kind::numbers : Kind::other;
  if (variable->rank < 2 || variable->dims == nullptr) return Kind::other;
  if (variable->class_type == MAT_C_CHAR) return variable->rank == 2 ? Kind::texts : Kind::other;
  const bool numeric = variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64;
  return numeric ? Kind::numbers : Kind::other;
}

}  // namespace

Kind kind_of(matvar_t* variable) {
  if (variable == nullptr || variable->class_type != MAT_C_CELL) return plain_kind(variable);
  if (variable->rank < 2 || variable->dims == nullptr) return Kind::other;
  const std::vector<matvar_t*> cells = cells_of(*variable);
  const auto is_one_value = [](const matvar_t* cell) {
    const auto is_one = [](std::size_t length) { return length == 1; };
    return plain_kind(cell) != Kind::other &&
           (is_empty(*cell) || std::ranges::all_of(shape_of(*cell), is_one));
  };
  if (std::ranges::all_of(cells, is_one_value)) return Kind::table;
  const auto is_matrix = [](const matvar_t* cell) {
    return plain_kind(cell) == Kind::numbers && cell->rank == 2;
  };
  const bool in_a_row = std::ranges::max(dimensions(*variable)) == cells.size();
  return in_a_row && std::ranges::all_of(cells, is_matrix) ? Kind::matrices : Kind::other;
}

std::vector<std::size_t> shape_of(const matvar_t& variable) {
  if (is_empty(variable)) return {0, 0};
  return variable.class_type == MAT_C_CHAR ? std::vector{variable.dims[0]} : dimensions(variable);
}

std::vector<matvar_t*> cells_of(matvar_t& variable) {
  if (variable.data == nullptr) return {};
  auto** const first = static_cast<matvar_t**>(variable.data);
  return std::span(first, variable.nbytes / sizeof(void*)) | std::ranges::to<std::vector>();
}

Array values_of(matvar_t& variable, const std::string& place) {
  if (is_empty(variable)) return {shape_of(variable), std::vector<float>()};
  // Some writers store no characters for a blank text.
  if (variable.class_type == MAT_C_CHAR && variable.nbytes == 0 && variable.dims[0] == 1) {
    return vector_array<std::string>({""});
  }
  check_values(variable.data != nullptr, place);
  if (variable.class_type == MAT_C_CELL) return table_cells(variable, place);
  if (variable.class_type == MAT_C_CHAR) return vector_array(text_rows(variable, place));
  if (variable.class_type == MAT_C_SPARSE) return sparse_numbers(variable, place);
  Array stored = stored_numbers(variable, place);
  return from_column_major(std::move(stored.shape), std::move(stored.values));
}

}  // namespace hdxbar::matlab
