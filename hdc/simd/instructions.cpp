#include "hdc/simd/instructions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <vector>

#include "hdc/error.hpp"

namespace hdxbar {

std::string vector_instructions() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void limit_vector_instructions(std::string_view name) {
  std::vector<std::string> names;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    if (name == names.emplace_back(hwy::TargetName(target))) {
      hwy::DisableTargets(target - 1);  // Better targets have lower bits.
      return;
    }
  }
  throw InputError(fmt::format("HDXBAR_VECTORS cannot be '{}'; this processor has {}", name,
                               fmt::join(names, ", ")));
}

}  // namespace hdxbar
