// One line of a terminal that shows how far a job has come, and is wiped when it ends.
#pragma once

#include <chrono>
#include <cstddef>
#include <ostream>
#include <string_view>

namespace hdxbar {

class ProgressBar {
 public:
  explicit ProgressBar(std::ostream& terminal) : terminal_(terminal) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void operator()(std::string_view stage, std::size_t done, std::size_t total);

 private:
  std::ostream& terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace hdxbar
