#include <gmock/gmock.h>

#include "hdc/io/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

TEST(SettingsPage, IsWhatTheDeclarationsGive) {
  EXPECT_TRUE(read_file(HDXBAR_SOURCE_DIR "/docs/settings.md") ==
              command_line({"settings", "--markdown"}).out)
      << "regenerate with: ./run settings --markdown >docs/settings.md";
}

}  // namespace
}  // namespace hdxbar
