// The layout that the PCM chip and the digital chip share. They differ in their two memories.
//
//   input buffer -> item memory -> encoder -> | query buffer -> controller -> host
//                                             |                  |     ^
//                  encoding stage             |  associative memory -> winner-take-all
#pragma once

#include <memory>

#include "sim/chip/chip.hpp"
#include "sim/chip/design.hpp"

namespace hdxbar::hw {

class Classifier : public Design {
 public:
  void build(Chip& chip) const final;

  /// The item memory of the cosine encoder, which is a MatrixUnit.
  virtual std::unique_ptr<Unit> make_projection(const char* name, Chip& chip) const = 0;
  /// The item memory of the binary encoders, which is a RowMemoryUnit.
  virtual std::unique_ptr<Unit> make_rows(const char* name, Chip& chip) const = 0;
  /// The associative memory, which is a MatrixUnit.
  virtual std::unique_ptr<Unit> make_search(const char* name, Chip& chip) const = 0;
};

/// Throws an InputError if a chip is to encode, and there are no blocks for the encoder.
void validate_encoder(const HardwareOptions& options, EncoderKind encoder);

}  // namespace hdxbar::hw
