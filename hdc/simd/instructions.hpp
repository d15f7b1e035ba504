// Which vector instructions the SIMD routines run on.
#pragma once

#include <string>
#include <string_view>

namespace hdxbar {

/// Highway's name for the best set that is allowed, such as AVX2.
std::string vector_instructions();

/// Has the whole process use no better set than the named one. Not while SIMD routines are running.
/// Throws an InputError if this processor has no such set.
void limit_vector_instructions(std::string_view name);

}  // namespace hdxbar
