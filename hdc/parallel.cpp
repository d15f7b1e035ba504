#include "hdc/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <chrono>
#include <stdexcept>
#include <utility>

namespace hdxbar {
namespace {

constexpr double beat_period_s = 0.1;
thread_local Heartbeat* innermost_heartbeat = nullptr;

double steady_time_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Heartbeat::Heartbeat(std::function<void()> beat)
    : beat_(std::move(beat)),
      outer_(std::exchange(innermost_heartbeat, this)),
      due_s_(steady_time_s() + beat_period_s) {}

Heartbeat::~Heartbeat() { innermost_heartbeat = outer_; }

void Heartbeat::beat_if_due() {
  Heartbeat* const heart = innermost_heartbeat;
  if (heart == nullptr || steady_time_s() < heart->due_s_) return;
  heart->due_s_ = steady_time_s() + beat_period_s;
  heart->beat_();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const auto step = [&](std::size_t index) {
    Heartbeat::beat_if_due();
    body(index);
  };
  if (count == 1) {
    step(0);
    return;
  }
  tbb::task_group_context context;
  tbb::parallel_for(std::size_t{0}, count, step, context);
  // An exception in an outer loop cuts this one short, and its caller must not go on with half a
  // result. The outer loop passes on the first exception, and not this one.
  if (context.is_group_execution_cancelled()) throw std::runtime_error("cancelled");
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
