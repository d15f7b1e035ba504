// The register between the two stages of the pipeline. Once it has a query, the encoder is free
// for the next.
#pragma once

#include <span>

#include "sim/chip/block.hpp"

namespace hdxbar {

class QueryBuffer : public Block {
 public:
  /// `source` is the register in which the block before leaves the hypervector.
  QueryBuffer(const sc_core::sc_module_name& name, Fabric& shared, Register source);

  /// Applies to `bits`, a copy of query.bits, the upsets that have fallen by `now`.
  void read(Query& query, std::span<Word> bits, Cycle now) const;

 private:
  bool starts_search() const override { return true; }
  void work(QueryBatch& batch) override;
  void pass_on(QueryBatch& batch) override;
  void garble(Query& query) const;

  RandomStream errors_;
  Register source_;
  Register bits_;
};

/// Stands in for the search where that is left to software: it sends the query to the host.
class VectorOutput : public Block {
 public:
  VectorOutput(const sc_core::sc_module_name& name, Fabric& shared, const QueryBuffer& buffer);

 private:
  void work(QueryBatch& batch) override;

  const QueryBuffer& buffer_;
};

}  // namespace hdxbar
