file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(fuzz|public)/[^/]*$")

# All layers share one namespace. With every header in one source, a name that is defined twice is
# a compile error, and not a silent mix-up at link time.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ../hdc/*.hpp ../workloads/*.hpp ../models/*.hpp ../sim/*.hpp)
list(FILTER headers EXCLUDE REGEX "-inl\\.hpp$")
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${includes}")

add_executable(hdxbar_tests ${sources} ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
hdxbar_group_by_folder(hdxbar_tests ${sources})
target_link_libraries(hdxbar_tests PRIVATE hdxbar_sim
  Boost::json Eigen3::Eigen fmt::fmt hwy::hwy hdxbar::matio hdxbar::Random123 GTest::gmock)
target_compile_definitions(hdxbar_tests PRIVATE HDXBAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  HDXBAR_PROGRAM="$<TARGET_FILE:hdxbar>")
add_dependencies(hdxbar_tests hdxbar)

# The work is done in the libraries, so the tests themselves are built for compile time.
target_compile_options(hdxbar_tests PRIVATE -O0)
target_precompile_headers(hdxbar_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)

add_test(NAME hdxbar_tests COMMAND hdxbar_tests)

add_subdirectory(fuzz)

add_executable(hdxbar_dump EXCLUDE_FROM_ALL public/dump_records.cpp)
target_link_libraries(hdxbar_dump PRIVATE hdxbar_workloads)

# Never built here: scripts/check-install and scripts/check-lean build them. This gives the linter
# their flags.
add_library(hdxbar_example OBJECT EXCLUDE_FROM_ALL ../examples/platform/platform.cpp
  ../workloads/formats/lean/absent.cpp)
target_link_libraries(hdxbar_example PRIVATE hdxbar_sim)
