# Helpers that turn a folder into a library.

# hdxbar_group_by_folder(TARGET SOURCE...): with CMAKE_UNITY_BUILD, each folder is compiled as one
# source, and small ones together with their siblings. That parses shared headers once, which more
# than halves a clean build and the linter's time. Names in unnamed namespaces must therefore differ
# within such a group.
function(hdxbar_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(REGEX REPLACE "^(hdc|models|workloads|sim/study|tests/hdc|tests/sim/study)/.+" "\\1/parts"
      folder ${folder})
    string(REGEX REPLACE "sim/(cli|settings)$" "sim/front" folder ${folder})
    string(REGEX REPLACE "sim/(blocks|core)$" "sim/blocks" folder ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# hdxbar_layer(NAME [LEFT_OUT...]): the static library hdxbar_NAME, from every source below the
# current folder but those whose paths from there begin with one of LEFT_OUT.
# Sources in a simd/ folder are built once per instruction set and chosen at run time.
function(hdxbar_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(left_out IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX "^${left_out}")
  endforeach()
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  add_library(hdxbar_${name} STATIC ${sources})
  hdxbar_group_by_folder(hdxbar_${name} ${sources})
  target_include_directories(hdxbar_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(hdxbar_${name} PUBLIC cxx_std_23)
  target_link_libraries(hdxbar_${name} PRIVATE fmt::fmt)

  list(FILTER sources INCLUDE REGEX "/simd/[^/]*$")
  if(sources)
    target_link_libraries(hdxbar_${name} PRIVATE hwy::hwy)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${HDXBAR_SIMD_OPTIONS}")
  endif()
endfunction()

# Highway's AVX3_DL target brings the vector popcount, but also enables AVX-VNNI, which some
# processors of that class lack. Only the auto-vectoriser would emit it, so that is off.
# The SIMD routines need vectors of 128 bits or more: on x86, SSSE3 is the floor. They also need
# vectors whose size is known when they are compiled, which rules out Arm's SVE and leaves NEON.
set(HDXBAR_SIMD_OPTIONS -O3 -fno-tree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND HDXBAR_SIMD_OPTIONS -mssse3 -DHWY_WANT_AVX3_DL
    "-DHWY_DISABLED_TARGETS=(~(HWY_SSSE3|HWY_AVX2|HWY_AVX3|HWY_AVX3_DL))")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway compiles NEON code with the crypto extension, and GCC inlines it only into functions that
  # have that too, such as those of std::array. No routine here uses its instructions.
  list(APPEND HDXBAR_SIMD_OPTIONS -march=armv8-a+crypto "-DHWY_DISABLED_TARGETS=(~HWY_NEON)")
else()
  message(FATAL_ERROR "hdxbar builds for x86-64 and aarch64, not for ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# hdxbar_embed(TARGET FUNCTION FILE...): compiles the files into TARGET and defines
#   std::span<const EmbeddedFile> hdxbar::FUNCTION();
# Each file is named by its path from the top of the project.
function(hdxbar_embed target function)
  set(blobs "")
  set(entries "")
  set(index 0)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(SIZE ${file} size)
    # The digest tells a compiler cache that the file changed.
    file(SHA256 ${file} digest)
    set(symbol hdxbar_${function}_${index})
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n# ${digest}\n${symbol}: .incbin \"${file}\"\n.popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[];\n")
    string(APPEND entries "      {\"${name}\", {${symbol}, ${size}}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
