#include "hdc/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace hdxbar {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) {
    body(0);
  } else {
    tbb::parallel_for(std::size_t{0}, count, body);
  }
}

void parallel_blocks(std::size_t count, std::size_t block_size,
                     const std::function<void(Range)>& body) {
  parallel_for(divide_up(count, block_size),
               [&](std::size_t block) { body(block_of(block, block_size, count)); });
}

void with_threads(std::size_t threads, const std::function<void()>& job) {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  const std::size_t wanted = threads == 0 ? cores : std::min(threads, cores);
  if (wanted == thread_count()) {
    job();
  } else {
    tbb::task_arena(static_cast<int>(wanted)).execute(job);
  }
}

std::size_t thread_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

}  // namespace hdxbar
