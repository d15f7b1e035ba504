// Which upsets strike a chip, and how it is hardened against them.
#pragma once

#include <cstddef>
#include <string>

namespace hdxbar {

enum class CellUpsets { immune, write_driver, flip };

/// A list of targets has names such as `encoder.phases`, or `encoder` for all of a block's, or
/// `all`, with commas between them.
struct FaultOptions {
  double upsets_per_query = 0;
  double query_error_rate = 0;
  std::string targets = "all";
  CellUpsets cells = CellUpsets::immune;
  /// Shares of all upsets. The rest flip one bit.
  double multi_bit = 0;
  double transient = 0;
  double permanent = 0;
  std::size_t multi_bit_size = 2;
};

struct HardeningOptions {
  std::string triplicate;
  std::string parity;
  std::string secded;
  double scrub_interval_s = 0;  ///< 0 for never.
};

}  // namespace hdxbar
