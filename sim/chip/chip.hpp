// A whole chip: its blocks, chosen for the plan and connected.
//
//   input buffer -> item memory -> encoder -> query buffer -> controller -> answers
//                                                               |     ^
//                                          associative memory <-'     '- winner-take-all
#pragma once

#include <memory>
#include <vector>

#include "sim/chip/block.hpp"

namespace hdxbar {

class Chip : public sc_core::sc_module, public Intake {
 public:
  /// Programs and calibrates the chip that `random` stands for. The plan must outlive it.
  /// Throws an InputError if a list of targets names state that the chip does not have.
  Chip(const sc_core::sc_module_name& name, const ChipPlan& plan, const RandomStream& random,
       Timing timing, TraceOptions trace = {});

  /// Gets each batch back, with the answers.
  sc_core::sc_port<Intake> answers{"answers"};

  /// Starts on all queries of the batch. The encoding stage must be free.
  void submit(QueryBatch& batch);

  Fabric& fabric() { return fabric_; }
  const std::vector<std::unique_ptr<ChipUnit>>& units() const { return units_; }

 private:
  void take(QueryBatch& batch) override;

  template <class Module, class... Arguments>
  Module& add(const char* name, Arguments&... arguments);
  /// Returns the register in which the hypervector ends up.
  Register build_encoding();
  void build_search(Register encoded);

  Fabric fabric_;
  std::vector<std::unique_ptr<ChipUnit>> units_;
  Block* first_ = nullptr;
  Block* last_ = nullptr;
};

}  // namespace hdxbar
