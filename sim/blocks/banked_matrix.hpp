// A memory of a progressive chip: a bank for each stage, of which a pass reads one.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/blocks/matrix_unit.hpp"
#include "sim/blocks/plan.hpp"

namespace hdxbar::hw {

/// A bank of the item memory has the dimensions that its stage adds, and one of the associative
/// memory has its stage's vectors. The banks that are not read take no energy but their leakage.
class BankedMatrix : public MatrixUnit {
 public:
  /// Makes the MatrixUnit of one stage.
  using MakeBank = std::function<std::unique_ptr<Unit>(const char* name, std::size_t stage)>;

  /// `format` tells which of the two memories it is.
  BankedMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan,
               TotalsFormat PassPlan::* format, const MakeBank& make_bank);

 protected:
  bool checks() const override;
  void work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) override;

 private:
  struct Bank {
    std::unique_ptr<Unit> unit;
    Range columns;
    double step = 1;  ///< Of its totals, in those of the first bank.
  };

  std::vector<Bank> banks_;
};

}  // namespace hdxbar::hw
