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
  stage_ = stage;
  percent_ = total == 0 ? 0 : std::min(done, total) * 100 / total;
  draw();
}

void ProgressBar::draw() {
  constexpr std::size_t width = 30;
  const auto now = Clock::now();
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(80);
  drawn_ = true;
  terminal_ << fmt::format("{}[{:<{}}] {:3}% {}, {} s", wipe_line,
                           std::string(percent_ * width / 100, '#'), width, percent_, stage_,
                           (now - start_) / std::chrono::seconds(1))
            << std::flush;
}

}  // namespace hdxbar
