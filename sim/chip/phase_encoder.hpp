// The CMOS half of the cosine encoder: it scales each projection, adds the phase, and keeps the
// sign of the cosine, which the top two bits of the angle decide.
#pragma once

#include <vector>

#include "sim/chip/analog_item_memory.hpp"

namespace hdxbar {

class PhaseEncoder : public Block {
 public:
  PhaseEncoder(const sc_core::sc_module_name& name, Fabric& shared, const FeatureBuffer& input,
               const AnalogItemMemory& memory);

  Register output() const { return bits_; }

 private:
  void work(QueryBatch& batch) override;
  void encode(Query& query) const;
  float read_scale(Query& query) const;
  std::vector<float> read_phases(Query& query) const;

  const CosineEncoder& encoder_;
  const FeatureBuffer& input_;
  const AnalogItemMemory& memory_;
  std::size_t lanes_;
  std::size_t phase_width_;
  std::size_t multiplier_bits_;  ///< In one lane.
  Register phases_;
  Register bits_;
};

}  // namespace hdxbar
