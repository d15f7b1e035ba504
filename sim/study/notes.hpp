// The notes of many runs as one list.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace hdxbar {

/// Words for some of the runs, by their numbers, such as "At device.age = 1 y".
using RunNamer = std::function<std::string(std::span<const std::size_t> runs)>;

/// Each note once. Notes that differ only in their figures become one that gives the range. A note
/// that not every run has is led by the names of those that have it.
std::vector<std::string> join_notes(std::span<const std::vector<std::string>> of_each_run,
                                    const RunNamer& name);

/// "a, b and c", with `last` in place of "and". Of a long list, the first few and a count.
std::string listed(std::span<const std::string> words, std::string_view last = "and");

}  // namespace hdxbar
