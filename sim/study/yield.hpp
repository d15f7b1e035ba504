// The share of chips that are good enough.
#pragma once

#include "sim/study/result.hpp"

namespace hdxbar {

/// Of a result with hardware.
Yield yield_of(const Result& result);

}  // namespace hdxbar
