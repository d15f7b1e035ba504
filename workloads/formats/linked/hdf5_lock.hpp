// HDF5 is not thread-safe, and both its own reader and MATLAB's use it.
#pragma once

#include <mutex>

namespace hdxbar {

inline std::mutex hdf5_mutex;

}  // namespace hdxbar
