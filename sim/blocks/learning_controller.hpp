// The controller of a chip that learns. It searches the classes that it knows, updates its precise
// copies of their vectors from a labelled query's scores, and writes the associative memory.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/blocks/plan.hpp"
#include "sim/blocks/search_controller.hpp"

namespace hdxbar::hw {

/// The precise vectors are in SRAM, at 16 bits a weight. It works through them on chip.lanes lanes.
class LearningController : public SearchController {
 public:
  /// A request passes through it on its way to the input buffer, and leaves its lesson here.
  Input<Request> requests{"requests"};
  Output<Request> samples{"samples"};
  Output<Writing> writes{"writes"};
  Input<Acknowledgement> acknowledgements{"acknowledgements"};

  LearningController(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  void start(Transaction& transaction) override;
  void resume(Transaction& transaction, const Winner& winner) override;

 private:
  /// What is done to each dimension in one walk through a vector.
  struct Walk {
    std::size_t accesses = 0;
    std::size_t additions = 0;
    std::size_t product_bits = 0;
  };

  void walk(Transaction& transaction, std::size_t vectors, Walk work);
  void learn(Transaction& transaction, const Winner& winner, Label label);
  /// False if no vector has changed.
  bool write(Transaction& transaction, double time_s);
  void answer(Transaction& transaction);

  LearningState& state_;
  std::size_t dimensions_;
  std::size_t lanes_;
  QueryCode code_;
  Register<std::size_t> label_;
  Register<std::size_t> answer_;
  PerTransaction<std::optional<Lesson>> lessons_;
  std::vector<ColumnValues> writing_;
};

}  // namespace hdxbar::hw
