# The harness is always compiled. It becomes a program in a build that is instrumented for libFuzzer.
add_library(hdxbar_fuzz_harness OBJECT readers_fuzzer.cpp)
target_link_libraries(hdxbar_fuzz_harness PUBLIC hdxbar_workloads)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(hdxbar_fuzz)
  target_link_libraries(hdxbar_fuzz PRIVATE hdxbar_fuzz_harness)
  target_link_options(hdxbar_fuzz PRIVATE -fsanitize=fuzzer)
endif()
