// The base hypervectors of the cosine encoder in PCM: one read gives a sample's whole projection.
#pragma once

#include "sim/chip/array_block.hpp"
#include "sim/chip/input_buffer.hpp"

namespace hdxbar {

class AnalogItemMemory : public ArrayBlock {
 public:
  AnalogItemMemory(const sc_core::sc_module_name& name, Fabric& shared, const FeatureBuffer& input)
      : ArrayBlock(name, shared, Component::item_memory, shared.plan.item_arrays.front()),
        input_(input) {}

 private:
  void present(Query& query) const override {
    input_.read_features(query, query.cycle);
    query.columns = {{0, array().layout.columns}};
  }

  const FeatureBuffer& input_;
};

}  // namespace hdxbar
