// One line of a terminal that shows how far a job has come and for how long it has run, and is
// wiped when it ends.
#pragma once

#include <chrono>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>

#include "hdc/parallel.hpp"

namespace hdxbar {

class ProgressBar {
 public:
  explicit ProgressBar(std::ostream& terminal) : terminal_(terminal) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void operator()(std::string_view stage, std::size_t done, std::size_t total);

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  std::ostream& terminal_;
  bool drawn_ = false;
  std::string stage_ = "starting";
  std::size_t percent_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
  Heartbeat heartbeat_{[this] { draw(); }};
};

}  // namespace hdxbar
