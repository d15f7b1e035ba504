// The share of chips that are good enough.
#pragma once

#include <cstddef>

#include "sim/study/result.hpp"

namespace hdxbar {

struct Yield {
  double least_accuracy = 0;
  std::size_t good_chips = 0;
  Interval share;  ///< The interval is exact for the draw of chips, on these queries.
};

/// Of a result with hardware.
Yield yield_of(const Result& result);

}  // namespace hdxbar
