#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

struct Include {
  std::string file;
  std::string header;
  bool ours = false;
};

std::vector<Include> all_includes() {
  std::vector<Include> includes;
  for (const char* top : {"hdc", "workloads", "models", "sim", "python"}) {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(fs::path(HDXBAR_SOURCE_DIR) / top)) {
      std::ifstream file(entry.path());
      for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("#include ")) continue;
        includes.push_back({entry.path().lexically_relative(HDXBAR_SOURCE_DIR),
                            line.substr(10, line.find_first_of("\">", 10) - 10), line[9] != '<'});
      }
    }
  }
  return includes;
}

bool lies_in(const std::string& path, const std::vector<std::string>& places) {
  return std::ranges::any_of(places,
                             [&](const std::string& place) { return path.starts_with(place); });
}

/// The comment that opens a file, as one line.
std::string first_comment(const std::string& path) {
  std::ifstream file(fs::path(HDXBAR_SOURCE_DIR) / path);
  std::string comment;
  for (std::string line; std::getline(file, line) && line.starts_with("//");)
    comment += line.substr(2);
  return comment;
}

bool may_use_systemc(const std::string& path) {
  return lies_in(path, {"sim/core/", "sim/blocks/", "sim/chip/"}) &&
         !first_comment(path).contains("free of SystemC");
}

TEST(Layers, IncludesPointOneWay) {
  // What each folder may include, besides itself and hdc/.
  const std::map<std::string, std::vector<std::string>> may_include{
      {"hdc/", {}},
      {"workloads/", {}},
      {"models/", {}},
      {"sim/core/", {"models/"}},
      {"sim/blocks/", {"models/", "sim/core/"}},
      {"sim/chip/", {"models/", "sim/core/", "sim/blocks/"}},
      {"sim/settings/", {"models/", "workloads/"}},
      {"sim/study/",
       {"models/", "workloads/", "sim/settings/", "sim/core/", "sim/blocks/", "sim/chip/"}},
      {"sim/report/", {"sim/settings/", "sim/study/"}},
      {"sim/cli/", {"workloads/", "sim/settings/", "sim/study/", "sim/report/"}},
      {"python/", {"workloads/", "sim/settings/", "sim/study/", "sim/report/", "sim/cli/cli.hpp"}}};
  const std::vector<Include> includes = all_includes();
  EXPECT_GT(includes.size(), 500U);
  for (const Include& include : includes) {
    const auto layer = std::ranges::find_if(
        may_include, [&](const auto& entry) { return include.file.starts_with(entry.first); });
    ASSERT_NE(layer, may_include.end()) << include.file << " is in no layer";
    EXPECT_TRUE(!include.ours || lies_in(include.header, {layer->first, "hdc/"}) ||
                lies_in(include.header, layer->second))
        << include.file << " includes " << include.header;
  }
}

TEST(Layers, OnlyTheHardwareUsesSystemC) {
  std::size_t uses = 0;
  for (const auto& [file, header, ours] : all_includes()) {
    if (!(ours ? may_use_systemc(header) : lies_in(header, {"systemc", "sysc/", "tlm"}))) continue;
    EXPECT_TRUE(may_use_systemc(file)) << file << " includes " << header;
    ++uses;
  }
  EXPECT_GT(uses, 20U);
}

}  // namespace
}  // namespace hdxbar
