// How long jobs report their progress, and how they are cancelled.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace hdxbar {

/// Called between steps, on the thread that started the job. It cancels the job by throwing.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

inline void no_progress(std::string_view /*stage*/, std::size_t /*done*/, std::size_t /*total*/) {}

}  // namespace hdxbar
