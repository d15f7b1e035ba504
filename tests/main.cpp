// The tests' entry point. SystemC's library defines main too, so gtest_main cannot be relied on.
#include <gmock/gmock.h>

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
