// The register between the two stages of the pipeline. Once it has a query, the encoder is free
// for the next. In a progressive search it gathers the query, a part in each pass.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "sim/blocks/messages.hpp"
#include "sim/blocks/plan.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

class QueryBuffer : public Filter<Hypervector, Hypervector> {
 public:
  QueryBuffer(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  void work(std::span<const Message<Hypervector>> in, std::span<Message<Hypervector>> out) override;

 private:
  void add_errors(const Transaction& transaction, Range part, std::size_t plane);
  void take_part(Transaction& transaction, const Hypervector& query);

  RandomStream errors_;
  VectorRegister bits_;
  /// The parts of the query so far, with the cycle of each.
  PerTransaction<std::vector<std::pair<Range, Cycle>>> arrivals_;
};

/// Stands in for the search where that is left to software: it sends the query to the host.
class VectorOutput : public Filter<Hypervector, Reply> {
 public:
  VectorOutput(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  void work(std::span<const Message<Hypervector>> in, std::span<Message<Reply>> out) override;

 private:
  PerTransaction<std::vector<Word>> sent_;
};

}  // namespace hdxbar::hw
