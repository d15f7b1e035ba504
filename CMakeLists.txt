cmake_minimum_required(VERSION 4.4)
project(hdxbar VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Hyperdimensional computing on simulated phase-change-memory crossbars")

option(HDXBAR_TESTS "Build the tests" OFF)
option(HDXBAR_PYTHON "Build the Python package" OFF)
option(HDXBAR_SANITIZERS "Build with AddressSanitizer, UBSan and checked containers" OFF)
option(HDXBAR_LEAN "Build only the libraries, without reports, downloads, MATLAB or HDF5 files" OFF)
if(HDXBAR_LEAN AND (HDXBAR_TESTS OR HDXBAR_PYTHON))
  message(FATAL_ERROR "HDXBAR_TESTS and HDXBAR_PYTHON need the whole program; turn HDXBAR_LEAN off")
endif()

include(cmake/toolchain.cmake)
include(cmake/build_dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(hdc)
add_subdirectory(workloads)
add_subdirectory(models)
add_subdirectory(sim)
include(cmake/install.cmake)

if(NOT HDXBAR_LEAN)
  include(cmake/package.cmake)
endif()

if(HDXBAR_PYTHON)
  include(cmake/python.cmake)
endif()

if(HDXBAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
