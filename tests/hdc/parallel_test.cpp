#include "hdc/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

TEST(Heartbeat, EndsNestedLoopsWithItsOwnExceptionAndNoCallerGoesOnWithHalfAResult) {
  constexpr std::size_t steps = 100'000;
  std::atomic<bool> went_on = false;
  const Heartbeat heartbeat([] { throw InputError("stop"); });
  const auto inner = [&](std::size_t) {
    parallel_for(steps,
                 [](std::size_t) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
    went_on = true;
  };
  EXPECT_THROW(parallel_for(4, inner), InputError);
  EXPECT_FALSE(went_on);
}

}  // namespace
}  // namespace hdxbar
