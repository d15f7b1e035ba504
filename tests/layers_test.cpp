#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

TEST(Layers, IncludesPointOneWayAndOnlyTheChipUsesSystemC) {
  const std::map<std::string, std::set<std::string>> may_include{
      {"hdc", {"hdc"}},
      {"workloads", {"workloads", "hdc"}},
      {"models", {"models", "hdc"}},
      {"sim", {"sim", "models", "workloads", "hdc"}}};
  // The headers of sim/chip that do not bring SystemC with them.
  const std::set<std::string> plain{"sim/blocks/plan.hpp", "sim/chip/design.hpp",
                                    "sim/core/record.hpp", "sim/chip/simulate.hpp"};
  const auto has_systemc = [&](const std::string& name) {
    return (name.starts_with("sim/core/") || name.starts_with("sim/blocks/") ||
            name.starts_with("sim/chip/")) &&
           !plain.contains(name);
  };
  std::size_t includes = 0;
  for (const auto& [layer, allowed] : may_include) {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(fs::path(HDXBAR_SOURCE_DIR) / layer)) {
      const std::string name = entry.path().lexically_relative(HDXBAR_SOURCE_DIR);
      const bool may_use_systemc = has_systemc(name);
      std::ifstream file(entry.path());
      for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("#include ")) continue;
        const std::string header = line.substr(10, line.find_first_of("\">", 10) - 10);
        const bool systemc =
            header.starts_with("systemc") || header.starts_with("tlm") || has_systemc(header);
        EXPECT_TRUE(may_use_systemc || !systemc) << name << " includes " << header;
        EXPECT_TRUE(line[9] == '<' || allowed.contains(header.substr(0, header.find('/'))))
            << name << " includes " << header;
        ++includes;
      }
    }
  }
  EXPECT_GT(includes, 500U);
}

}  // namespace
}  // namespace hdxbar
