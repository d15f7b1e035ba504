#include "sim/chip/observe.hpp"

#include "hdc/parallel.hpp"
#include "sim/blocks/pcm_matrix.hpp"
#include "sim/blocks/sensed_item_memory.hpp"
#include "sim/blocks/winner_take_all.hpp"
#include "sim/chip/chip.hpp"
#include "sim/chip/factory.hpp"

namespace hdxbar {
namespace hw {
namespace {

class ObservedWinnerTakeAll final : public WinnerTakeAll {
 public:
  ObservedWinnerTakeAll(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan,
                        StepObserver observer)
      : WinnerTakeAll(name, circuit, plan), plan_(plan), observer_(std::move(observer)) {}

 protected:
  void work(std::span<const Message<Totals>> in, std::span<Message<Winner>> out) override {
    WinnerTakeAll::work(in, out);
    for (const auto& [transaction, totals] : in) {
      const std::size_t stage = totals.pass.stage;
      const std::span<const double> held = prepare(*transaction, totals);
      std::vector<std::size_t> rows;
      std::vector<double> scores;
      for_each_column(totals.columns, [&](std::size_t place, std::size_t column) {
        rows.push_back(column);
        scores.push_back(held[place] * plan_.passes[stage].scores.unit - offset(stage));
      });
      observer_({transaction->number, stage, rows, scores});
    }
  }

 private:
  /// A vector and its complement in single devices count the bits that agree, from 0 upwards.
  double offset(std::size_t stage) const {
    const bool counts_agreements = plan_.options.design == DesignKind::pcm &&
                                   !plan_.options.storage.differential &&
                                   !plan_.model->cascade.unipolar;
    return counts_agreements ? static_cast<double>(plan_.passes[stage].dimensions.end) : 0;
  }

  const ChipPlan& plan_;
  StepObserver observer_;
};

ArrayConductances conductances_of(const PcmArray& cells, ArrayOptions options) {
  options.device.read_noise = ReadNoise::off;
  const DeviceOptions& device = options.device;
  const ArrayPlan& plan = cells.plan();
  const ArrayLayout& layout = plan.layout;
  const CellSource source(plan, options, device.age_s, cells.random());
  std::vector<float> targets(layout.devices());
  std::vector<float> found(layout.devices());
  parallel_for(plan.targets.panels(), [&](std::size_t panel) {
    const Range columns = block_of(panel, panel_columns, layout.columns);
    Patch patch;
    for (std::size_t row = 0; row < layout.rows; ++row) {
      if (row % patch_rows == 0) source.draw(panel, row / patch_rows, patch);
      for (std::size_t place = 0; place < columns.size() * layout.sides(); ++place) {
        const DeviceAddress address{row, columns.begin + place / layout.sides(),
                                    place % layout.sides()};
        const std::size_t i = row % patch_rows * panel_columns + address.column - columns.begin;
        const std::size_t at = (row * layout.columns + columns.begin) * layout.sides() + place;
        const bool is_main = (patch.weights[i] < 0) == (address.side == 1);
        found[at] = static_cast<float>((is_main ? patch.main : patch.idle)[i] * device.g_max_s);
        targets[at] = static_cast<float>(device.g_min_s + target_of(plan, address) *
                                                              (device.g_max_s - device.g_min_s));
      }
    }
  });
  const std::vector shape{layout.rows, layout.columns, layout.sides()};
  return {cells.name(), {shape, std::move(targets)}, {shape, std::move(found)}};
}

void find_arrays(const sc_core::sc_object& module, std::vector<const PcmArray*>& found) {
  if (const auto* matrix = dynamic_cast<const PcmMatrix*>(&module)) {
    found.push_back(&matrix->cells());
  } else if (const auto* memory = dynamic_cast<const SensedItemMemory*>(&module)) {
    for (const PcmArray& cells : memory->cells()) found.push_back(&cells);
  }
  for (const sc_core::sc_object* child : module.get_child_objects()) find_arrays(*child, found);
}

}  // namespace
}  // namespace hw

ClassScores chip_scores(const ChipPlan& plan, const RandomStream& random, const ChipJob& job) {
  const Model& model = *plan.model;
  const std::size_t classes = model.schema.classes.size();
  ScoreSheet sheet(model.cascade, classes, job.requests.size());
  if (plan.options.search == Placement::software) {
    const ChipRun run = simulate_chip(plan, random, job);
    classify_observed(model.cascade, run.queries,
                      [&](const SearchStep& step) { sheet.enter(step); });
    return std::move(sheet).finish(labels_of(run));
  }
  const StepObserver enter = [&](SearchStep step) {
    step.query -= job.first_number;
    sheet.enter(step);
  };
  hw::BlockFactory blocks = plan.blocks ? *plan.blocks : hw::BlockFactory();
  blocks.replace("winner_take_all",
                 [&](const char* name, hw::Circuit& circuit, const ChipPlan& own) {
                   return std::make_unique<hw::ObservedWinnerTakeAll>(name, circuit, own, enter);
                 });
  ChipPlan observed = plan;
  observed.blocks = std::make_shared<const hw::BlockFactory>(std::move(blocks));
  std::vector<Label> answers = labels_of(simulate_chip(observed, random, job));
  return std::move(sheet).finish(std::move(answers));
}

std::vector<ArrayConductances> chip_conductances(const ChipPlan& plan, const RandomStream& random) {
  std::vector<ArrayConductances> arrays;
  with_fresh_kernel([&] {
    const hw::Chip chip("chip", plan, random, {});
    std::vector<const hw::PcmArray*> found;
    hw::find_arrays(chip, found);
    for (const hw::PcmArray* cells : found) {
      arrays.push_back(hw::conductances_of(*cells, plan.options.array));
    }
  });
  return arrays;
}

}  // namespace hdxbar
