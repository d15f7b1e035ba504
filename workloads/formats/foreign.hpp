// Formats that are known but not read.
#pragma once

#include "workloads/source.hpp"

namespace hdxbar {

/// Throws an InputError that names the source's format and a conversion, if it is one of them or
/// is binary. Formats that are read must have had their turn.
void refuse_foreign(const Source& source);

}  // namespace hdxbar
