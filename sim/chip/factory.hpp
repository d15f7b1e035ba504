// Lets a module of your own take the place of a block, by the block's name.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "sim/blocks/plan.hpp"
#include "sim/core/unit.hpp"

namespace hdxbar::hw {

/// Put it in Settings::blocks or ChipPlan::blocks. Every chip that is built from those asks it
/// first.
class BlockFactory {
 public:
  using Maker = std::function<std::unique_ptr<Unit>(const char* name, Circuit&, const ChipPlan&)>;

  /// The module must have the ports of the block that it replaces, which a subclass of that has.
  void replace(const std::string& name, Maker maker) { makers_[name] = std::move(maker); }

  /// For a module whose constructor takes a name, the circuit and the plan.
  template <class Module>
  void replace(const std::string& name) {
    replace(name, [](const char* own_name, Circuit& circuit, const ChipPlan& plan) {
      return std::make_unique<Module>(own_name, circuit, plan);
    });
  }

  const std::map<std::string, Maker>& makers() const { return makers_; }

 private:
  std::map<std::string, Maker> makers_;
};

}  // namespace hdxbar::hw
