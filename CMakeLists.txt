cmake_minimum_required(VERSION 3.25)
project(hdxbar VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Hyperdimensional computing on simulated phase-change-memory crossbars")

option(HDXBAR_TESTS "Build the tests" OFF)
option(HDXBAR_PYTHON "Build the Python package" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(hdc)
add_subdirectory(workloads)
add_subdirectory(models)
add_subdirectory(sim)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(HDXBAR_PYTHON)
  include(cmake/python.cmake)
endif()

if(HDXBAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
