// The phases of the blocks, with the values that waveforms/phases.txt names.
#pragma once

#include "sim/core/block.hpp"

namespace hdxbar::hw::phase {

inline constexpr Phase scrub{1};
inline constexpr Phase load{2};
inline constexpr Phase drive{3};
inline constexpr Phase convert{4};
inline constexpr Phase sum{5};
inline constexpr Phase encode{6};
inline constexpr Phase sense{7};
inline constexpr Phase bundle{8};
inline constexpr Phase threshold{9};
inline constexpr Phase handover{11};
inline constexpr Phase fetch{12};
inline constexpr Phase compare{13};
inline constexpr Phase branch{14};
inline constexpr Phase answer{15};
inline constexpr Phase write{17};
inline constexpr Phase multiply{18};
inline constexpr Phase learn{19};
inline constexpr Phase unbind{20};

}  // namespace hdxbar::hw::phase
