// Delimited text as people save it, read into named columns of cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/options.hpp"
#include "workloads/table/grid.hpp"
#include "workloads/text.hpp"

namespace hdxbar {

struct Sample;

class Table final : public Grid {
 public:
  /// Finds the separator, titles, header and decimal mark, unless `options` give them. A ragged
  /// row, an ambiguity or a table without rows is an InputError that names `name`.
  Table(std::string name, std::string bytes, const TableOptions& options = {});

  std::optional<double> number(std::size_t row, std::size_t column) const override;
  std::string word(std::size_t row, std::size_t column) const override;
  /// The cell as it was written, without quotes and padding.
  std::string text(std::size_t row, std::size_t column) const override;

 private:
  struct Span {
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
  };
  struct Row {
    std::vector<Span> cells;  ///< Up to the last that is not empty.
    std::size_t fields = 0;
  };

  std::string_view field(std::size_t row, std::size_t column) const;
  void read_rows(const std::vector<Line>& records, const Sample& sample);
  void check_rows(const Sample& sample);
  DecimalMark find_decimal_mark(char separator) const;

  std::string bytes_;
  std::vector<Row> rows_;
  DecimalMark mark_ = DecimalMark::point;
};

/// The table in a file, which may be compressed.
Table read_table(const std::filesystem::path& path, const TableOptions& options = {});

}  // namespace hdxbar
