// The first block of a chip, in its three forms: for features, for symbols, and for hypervectors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/chip/block.hpp"

namespace hdxbar {

class InputBuffer : public Block {
 protected:
  InputBuffer(const sc_core::sc_module_name& name, Fabric& shared);

  /// Takes a sample from the host. Called on threads.
  virtual void receive(Query& query) const = 0;
  /// Spends the time, and counts the events, of loading it.
  virtual void load(Query& query) = 0;

 private:
  void work(QueryBatch& batch) final;
};

/// The host standardises the features and sends them as signed codes, scaled so that the greatest
/// fills the range, after one 32-bit float that gives the scale.
class FeatureBuffer : public InputBuffer {
 public:
  FeatureBuffer(const sc_core::sc_module_name& name, Fabric& shared);

  /// Applies to query.inputs the upsets that have fallen by `now`.
  void read_features(Query& query, Cycle now) const;
  float read_scale(Query& query, Cycle now, Cycle last_read) const;

 private:
  void receive(Query& query) const override;
  void load(Query& query) override;

  const CosineEncoder& encoder_;
  Register scale_;
  Register features_;
};

/// Holds the item memory's row addresses: all levels of a sample, or the last n symbols of a text,
/// whose others stream in while it is encoded.
class SymbolBuffer : public InputBuffer {
 public:
  SymbolBuffer(const sc_core::sc_module_name& name, Fabric& shared);

  /// Applies the upsets to query.terms, given when each read of the item memory starts.
  /// An address beyond the item memory ends the query with an error.
  void read_symbols(Query& query, const std::function<Cycle(std::size_t)>& start_of_read) const;

 private:
  void receive(Query& query) const override;
  void load(Query& query) override;

  const BinaryEncoder& encoder_;
  bool text_;
  std::size_t first_row_;  ///< That a symbol can select: identity rows are read in a fixed order.
  Register symbols_;
};

/// Takes a hypervector that the host has encoded.
class VectorBuffer : public InputBuffer {
 public:
  VectorBuffer(const sc_core::sc_module_name& name, Fabric& shared);

  Register output() const { return bits_; }

 private:
  void receive(Query& query) const override;
  void load(Query& query) override;

  Register bits_;
};

}  // namespace hdxbar
