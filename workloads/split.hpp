// Divides one file's records into training and test, and cuts signals into windows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "hdc/samples.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Holds out the last `share` of each class, but never all of it.
Split ordered_split(const Records& records, double share);

/// Splits as the options say, and adds to the notes of `records` how. Left to itself, it splits at
/// random unless the rows follow each other in time, where that would put near copies of the
/// training samples into the test.
Split split_records(Records& records, const DataOptions& options, bool is_signal,
                    std::uint64_t seed);

/// The samples that lie wholly within the ascending `rows`. For a signal they are the windows of
/// every stride-th row that keep one label throughout. Rows with no_label are left out.
Samples gather(const Samples& samples, std::span<const std::size_t> rows, const Schema& schema,
               std::string_view source);

}  // namespace hdxbar
