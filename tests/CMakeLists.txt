find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzz/[^/]*$")
add_executable(hdxbar_tests ${sources})
target_link_libraries(hdxbar_tests PRIVATE hdxbar_sim
  Boost::json Eigen3::Eigen fmt::fmt hwy::hwy PkgConfig::Matio GTest::gmock)
target_compile_definitions(hdxbar_tests PRIVATE HDXBAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The work is done in the libraries, so the tests themselves are built for compile time.
target_compile_options(hdxbar_tests PRIVATE -O0)
target_precompile_headers(hdxbar_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)

add_test(NAME hdxbar_tests COMMAND hdxbar_tests)

add_subdirectory(fuzz)
