// A chip that factorizes: a resonator network around two matrix units. This header is free of
// SystemC.
//
//   input buffer -> resonator -> similarity memory -> activation
//                    |     ^                              |
//          host <----+     +---- projection memory <- resonator
#pragma once

#include "hdc/options.hpp"
#include "sim/blocks/plan.hpp"

namespace hdxbar {

/// Throws an InputError if the chip cannot hold such a codebook.
void validate_factorizer(const HardwareOptions& options, std::size_t dimensions);

/// For settled options. Its requests are products, as ChipJob::encoded. The memories are crossbars,
/// or SRAM with as many lanes as read it in the same time if chip.design is digital.
ChipPlan plan_factorizer(const BitMatrix& codebook, const FactorizerOptions& network,
                         const HardwareOptions& options);

}  // namespace hdxbar
