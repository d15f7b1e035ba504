# How a wheel's module is linked. All C++ code is inside it and hidden, with its own libstdc++, so
# that it can share a process with any other. auditwheel then adds the C libraries.

set(tools $ENV{HDXBAR_WHEEL_TOOLS})
set(CMAKE_MODULE_LINKER_FLAGS
  "-static-libstdc++ -static-libgcc -Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map"
  CACHE STRING "")
set(CMAKE_IGNORE_PATH /usr/include /usr/lib /usr/lib/x86_64-linux-gnu CACHE STRING "")

# The shared libarchive would bring in libxml2 and ICU, for a format that is not read. The linker
# drops that format from the static one.
set(LibArchive_LIBRARY ${tools}/lib/libarchive.a CACHE FILEPATH "")
set(CMAKE_CXX_STANDARD_LIBRARIES
  "-L${tools}/lib -Wl,--gc-sections,--as-needed -lbz2 -lcrypto -llzma -lz -lzstd -ldl -lrt"
  CACHE STRING "")
