// Checks that labels make sense as classes.
#pragma once

#include <cstddef>

#include "hdc/samples.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Refuses training labels that cannot be classes, and notes those that look like slips.
void check_classes(Records& records);

/// The number of `samples`, which were made from `records`, whose label is missing or unknown.
/// Unless `rule` drops them, the first is an InputError.
std::size_t count_unknown_labels(const Records& records, const Samples& samples,
                                 const Schema& schema, UnknownLabels rule);

}  // namespace hdxbar
