#include "sim/blocks/banked_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hdxbar::hw {

BankedMatrix::BankedMatrix(const sc_core::sc_module_name& name, Circuit& circuit,
                           const ChipPlan& plan, TotalsFormat PassPlan::* format,
                           const MakeBank& make_bank)
    : MatrixUnit(name, circuit, plan.dimensions(), (plan.passes.front().*format).columns) {
  for (std::size_t stage = 0; stage < plan.passes.size(); ++stage) {
    const TotalsFormat& own = plan.passes[stage].*format;
    banks_.push_back({make_bank(fmt::format("bank{}", stage + 1).c_str(), stage),
                      {0, own.columns},
                      own.unit / (plan.passes.front().*format).unit});
  }
}

bool BankedMatrix::checks() const {
  return std::ranges::any_of(banks_, [](const Bank& bank) { return bank.unit->is_hardened(); });
}

void BankedMatrix::work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) {
  for (std::size_t stage = 0; stage < banks_.size(); ++stage) {
    const Bank& bank = banks_[stage];
    std::vector<std::size_t> places;
    Messages<Operand> operands;
    Messages<Totals> totals;
    for (std::size_t i = 0; i < in.size(); ++i) {
      if (in[i].value.pass.stage != stage) continue;
      places.push_back(i);
      totals.push_back({in[i].transaction});
      Operand& operand = operands.emplace_back(in[i]).value;
      if (operand.codes != nullptr) operand.columns = {&bank.columns, 1};
    }
    if (places.empty()) continue;
    dynamic_cast<MatrixUnit&>(*bank.unit).read(operands, totals);
    for (std::size_t i = 0; i < places.size(); ++i) {
      Totals& own = out[places[i]].value = totals[i].value;
      own.pass = operands[i].value.pass;
      own.unit = bank.step;
    }
  }
}

}  // namespace hdxbar::hw
