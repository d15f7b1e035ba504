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

/// While it lives, this thread calls `beat` ten times a second, between the steps of any loop
/// above. So a long stage can show that it is alive, and `beat` can end it by throwing.
class Heartbeat {
 public:
  explicit Heartbeat(std::function<void()> beat);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat();

  /// For a long loop that is not parallel.
  static void beat_if_due();

 private:
  std::function<void()> beat_;
  Heartbeat* outer_;
  double due_s_;
};

/// The number of threads that a loop started here would use.
std::size_t thread_count();

}  // namespace hdxbar
