#include "sim/cli/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hdxbar {
namespace {

constexpr std::string_view wipe_line = "\r\033[K";

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_) terminal_ << wipe_line << std::flush;
}

void ProgressBar::operator()(std::string_view stage, std::size_t done, std::size_t total) {
  constexpr std::size_t width = 30;
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(80);
  drawn_ = true;
  const std::size_t percent = total == 0 ? 0 : std::min(done, total) * 100 / total;
  terminal_ << fmt::format("{}[{:<{}}] {:3}% {}", wipe_line,
                           std::string(percent * width / 100, '#'), width, percent, stage)
            << std::flush;
}

}  // namespace hdxbar
