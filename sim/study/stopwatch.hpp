// The time and memory that a job takes on this computer.
#pragma once

#include <sys/resource.h>

#include <chrono>
#include <cstdint>
#include <utility>

namespace hdxbar {

class Stopwatch {
 public:
  /// The seconds since the start, or since the last lap.
  double lap() {
    const auto before = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(start_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline std::uint64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace hdxbar
