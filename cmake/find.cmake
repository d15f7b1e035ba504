# Finds outside libraries, and names all that are missing in one message.

# Boost's own package is used, whichever policies the including project has.
cmake_policy(SET CMP0167 NEW)

# A compiler from conda has its own system libraries, so the others must come from beside it.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH hdxbar_compiler_folder)
if(EXISTS ${hdxbar_compiler_folder}/../conda-meta)
  cmake_path(GET hdxbar_compiler_folder PARENT_PATH hdxbar_conda)
  list(APPEND CMAKE_PREFIX_PATH ${hdxbar_conda})
endif()

find_package(PkgConfig QUIET)
set(hdxbar_missing "")

macro(hdxbar_note_missing what debian)
  string(APPEND hdxbar_missing "  ${what} (in Debian and Ubuntu: ${debian})\n")
endmacro()

# hdxbar_find_package(DEBIAN_PACKAGE NAME VERSION [ARGUMENT...]): a library with a CMake package.
macro(hdxbar_find_package debian name version)
  # Some packages refuse a request for another major version than their own, so none is made.
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    hdxbar_note_missing("${name} ${version} or later" "${debian}")
  elseif(${name}_VERSION VERSION_LESS ${version})
    hdxbar_note_missing("${name} ${version} or later, not ${${name}_VERSION}" "${debian}")
  endif()
endmacro()

# hdxbar_find_files(DEBIAN_PACKAGE NAME HEADER [LIBRARY]): any other, as the target hdxbar::NAME.
# pkg-config and the environment variable <NAME>_HOME are asked where it lies.
function(hdxbar_find_files debian name header)
  string(TOUPPER ${name} upper)
  if(PKG_CONFIG_FOUND AND ARGN)
    pkg_search_module(hdxbar_${name} QUIET ${ARGN} lib${ARGN})
  endif()
  set(home $ENV{${upper}_HOME})
  find_path(HDXBAR_${upper}_INCLUDE ${header} HINTS ${home} ${hdxbar_${name}_INCLUDE_DIRS}
    PATH_SUFFIXES include ${ARGN}/serial)
  set(library "")
  if(ARGN)
    find_library(HDXBAR_${upper}_LIBRARY ${ARGN} HINTS ${home} ${hdxbar_${name}_LIBRARY_DIRS}
      PATH_SUFFIXES lib lib64 lib-linux64 ${ARGN}/serial)
    set(library ${HDXBAR_${upper}_LIBRARY})
  endif()
  if(NOT HDXBAR_${upper}_INCLUDE OR (ARGN AND NOT library))
    hdxbar_note_missing("${name}, with its header ${header}" "${debian}")
    set(hdxbar_missing "${hdxbar_missing}" PARENT_SCOPE)
  elseif(NOT TARGET hdxbar::${name})
    add_library(hdxbar::${name} INTERFACE IMPORTED)
    target_include_directories(hdxbar::${name} INTERFACE ${HDXBAR_${upper}_INCLUDE})
    target_link_libraries(hdxbar::${name} INTERFACE ${library})
  endif()
endfunction()
