// Which vector instructions the kernels run on.
#pragma once

#include <string>
#include <string_view>

namespace hdxbar {

/// Highway's name for the best set that is allowed, such as AVX2.
std::string vector_instructions();

/// Has the whole process use no better set than the named one. Not while kernels are running.
/// Throws an InputError if this processor has no such set.
void limit_vector_instructions(std::string_view name);

}  // namespace hdxbar
