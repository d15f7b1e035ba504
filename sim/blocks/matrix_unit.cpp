#include "sim/blocks/matrix_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"

namespace hdxbar::hw {

MatrixUnit::MatrixUnit(const sc_core::sc_module_name& name, Circuit& circuit, std::size_t rows,
                       std::size_t columns)
    : Filter(name, circuit), rows_(rows), columns_(columns) {
  serve<Writing>(writes, [this](Messages<Writing>& messages) { take_writes(messages); });
  // A bank has no channels, and SystemC refuses a process that is sensitive to nothing.
  sensitive << never_;
}

void MatrixUnit::count_operations(const Operand& operand) {
  // Slices and complements are further rows, but no further weights.
  const std::size_t inputs = operand.bits != nullptr ? operand.bit_count() : rows_;
  circuit().record.operations += 2 * inputs * count_columns(operand.columns);
}

void MatrixUnit::store(Writing /*columns*/) {
  throw InputError(fmt::format("this chip's {} cannot be written", basename()));
}

void MatrixUnit::take_writes(Messages<Writing>& messages) {
  Messages<Acknowledgement> done;
  for (const auto& [transaction, columns] : messages) {
    for (const auto& [column, weights, mark] : columns) {
      require(column < columns_ && weights.size() == rows_ &&
                  std::ranges::all_of(
                      weights, [](float x) { return std::isfinite(x); }),
              fmt::format("a write to {} takes a column below {}, and {} values", basename(),
                          columns_, rows_));
    }
    store(columns);
    pay_for_writing(*transaction, columns);
    done.push_back({transaction});
  }
  acknowledgements->put(done);
}

}  // namespace hdxbar::hw
