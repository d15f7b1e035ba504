// The stored vectors in PCM, one to a column: one read scores all the selected ones.
#pragma once

#include <algorithm>

#include "sim/chip/array_block.hpp"
#include "sim/chip/query_buffer.hpp"

namespace hdxbar {

class AssociativeMemory : public ArrayBlock {
 public:
  AssociativeMemory(const sc_core::sc_module_name& name, Fabric& shared, const QueryBuffer& buffer)
      : ArrayBlock(name, shared, Component::associative_memory, *shared.plan.search_array),
        buffer_(buffer) {}

 private:
  /// The controller has set the columns.
  void present(Query& query) const override {
    // Without upsets, the inputs of the first step serve the later ones.
    if (query.steps > 1 && query.upsets.empty()) return;
    AlignedVector<Word> struck;
    if (!query.upsets.empty()) struck = query.bits;
    buffer_.read(query, struck, query.cycle);
    query.inputs.resize(std::max(query.inputs.size(), round_up(array().layout.rows, 2)));
    search_inputs(array(), struck.empty() ? query.bits : struck, plan().dimensions(), query.inputs);
  }

  const QueryBuffer& buffer_;
};

}  // namespace hdxbar
