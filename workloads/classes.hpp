// Checks that labels make sense as classes.
#pragma once

#include <cstddef>

#include "hdc/samples.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Refuses training labels that cannot be classes, and notes those that look like slips. A
/// class needs only one sample, unless the records have yet to be split.
void check_classes(Records& records, bool will_be_split);

/// The number of `samples`, which were made from `records`, whose label is missing or unknown.
/// Unless `rule` drops them, the first is an InputError.
std::size_t count_unknown_labels(const Records& records, const Samples& samples,
                                 const Schema& schema, UnknownLabels rule);

}  // namespace hdxbar
