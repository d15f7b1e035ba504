# Adds what only the build needs to dependencies.cmake, and stops if anything is missing.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

hdxbar_find_package(libeigen3-dev Eigen3 3.4 NO_MODULE)
hdxbar_find_files(libfast-float-dev fast_float fast_float/fast_float.h)
hdxbar_find_files(librandom123-dev Random123 Random123/threefry.h)
hdxbar_find_files(libxxhash-dev xxHash xxhash.h)

if(NOT HDXBAR_LEAN)
  find_path(HDXBAR_VEGA vega-view.min.js PATH_SUFFIXES share/javascript/vega)
  find_file(HDXBAR_VEGA_LICENCE copyright HINTS ${HDXBAR_VEGA}/../../doc/libjs-vega NO_DEFAULT_PATH)
  if(NOT HDXBAR_VEGA OR NOT HDXBAR_VEGA_LICENCE)
    hdxbar_note_missing("Vega, for the charts in reports" libjs-vega)
  endif()
endif()
if(HDXBAR_TESTS)
  hdxbar_find_package("libgtest-dev libgmock-dev" GTest 1.11 NO_MODULE)
endif()
if(HDXBAR_PYTHON)
  hdxbar_find_package(python3-dev Python 3.11 COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    hdxbar_find_package(pybind11-dev pybind11 2.10 NO_MODULE)
  endif()
endif()

if(hdxbar_missing)
  message(FATAL_ERROR "hdxbar cannot find:\n${hdxbar_missing}"
    "docs/installing.md says how to get them, also without root. -DHDXBAR_LEAN=ON builds only the "
    "libraries, which then need no curl, HDF5, matio, Vega or Boost.Program_options.")
endif()

# A client must name the language standard that SystemC's library was built for. The library
# carries that in the name of a symbol.
file(STRINGS ${HDXBAR_SYSTEMC_LIBRARY} symbol REGEX "sc_api_version.*cxx[0-9]+L" LIMIT_COUNT 1)
string(REGEX REPLACE ".*cxx([0-9]+L).*" "\\1" HDXBAR_SYSTEMC_STANDARD "${symbol}")
if(NOT HDXBAR_SYSTEMC_STANDARD)
  message(FATAL_ERROR "${HDXBAR_SYSTEMC_LIBRARY} is not SystemC 2.3.3 or later")
endif()
