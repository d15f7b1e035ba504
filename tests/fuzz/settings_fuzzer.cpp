// Feeds any bytes to the settings, as a config file and as lines of KEY=VALUE. A crash, an
// exception other than InputError, or settings that change when they are saved and loaded, is a
// fault.
#include <cstdint>
#include <cstdlib>

#include "hdc/error.hpp"
#include "sim/settings/settings.hpp"
#include "tests/fuzz/input_file.hpp"
#include "workloads/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hdxbar;
  const std::string bytes(data, data + size);
  std::string saved;
  try {
    if (bytes.starts_with('=')) {
      std::vector<Assignment> assignments;
      for (const Line& line : split_lines(std::string_view(bytes).substr(1))) {
        assignments.push_back(parse_assignment(line.text));
      }
      load_settings({}, assignments);
      return 0;
    }
    saved = to_toml(load_settings(std::vector{input_file("input.toml", bytes)}), true);
  } catch (const InputError&) {
    return 0;
  }
  if (to_toml(load_settings(std::vector{input_file("input.toml", saved)}), true) != saved)
    std::abort();
  return 0;
}
