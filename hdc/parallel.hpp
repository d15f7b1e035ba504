// Loops on several threads.
#pragma once

#include <cstddef>
#include <functional>

#include "hdc/range.hpp"

namespace hdxbar {

/// Calls `body` once for each block of `block_size` indices below `count`, on any thread.
/// The blocks do not depend on the number of threads, so neither does a result built from them.
void parallel_blocks(std::size_t count, std::size_t block_size,
                     const std::function<void(Range)>& body);

/// Calls `body` once for each index below `count`, on any thread.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `job` on this thread, with its loops on at most `threads` threads; 0 means every core.
void with_threads(std::size_t threads, const std::function<void()>& job);

/// The number of threads that a loop started here would use.
std::size_t thread_count();

}  // namespace hdxbar
