// What the parts of the Python module share: long jobs, and arrays from and to Python.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <chrono>
#include <exception>

#include "hdc/parallel.hpp"
#include "hdc/progress.hpp"
#include "sim/settings/settings.hpp"
#include "workloads/held.hpp"

namespace hdxbar {

namespace py = pybind11;

/// Runs `job(progress)` without the GIL. A signal's exception, such as that of Ctrl-C, ends it.
template <class Work>
auto interruptibly(const Work& job) {
  std::exception_ptr interruption;
  std::chrono::steady_clock::time_point due;
  const auto check_signals = [&] {
    // Taking the GIL from a busy thread costs 5 ms.
    if (std::chrono::steady_clock::now() < due) return;
    const py::gil_scoped_acquire held;
    due = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    if (PyErr_CheckSignals() == 0) return;
    interruption = std::make_exception_ptr(py::error_already_set());
    throw std::runtime_error("interrupted");
  };
  const Progress progress = [&](std::string_view, std::size_t, std::size_t) { check_signals(); };
  try {
    const py::gil_scoped_release released;
    const Heartbeat heartbeat(check_signals);
    return job(progress);
  } catch (...) {
    std::rethrow_exception(interruption ? interruption : std::current_exception());
  }
}

using Pairs = std::vector<std::pair<std::string, std::string>>;
std::vector<Assignment> assignments_from(const Pairs& pairs);

/// From a two-dimensional buffer of float32 in C order.
Matrix<float> matrix_from(const py::buffer& buffer);

/// From a hdxbar._samples.Records.
HeldSamples samples_from(const py::handle& given);

/// A NumPy array, or a list for strings.
py::object to_numpy(const Array& array);
py::dict to_numpy(const NamedArrays& arrays);

void bind_studies(py::module_& module);
void bind_classifier(py::module_& module);

}  // namespace hdxbar
