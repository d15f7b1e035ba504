// A fixture that loads files as a user would name them in the settings.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/files.hpp"
#include "workloads/dataset.hpp"

namespace hdxbar {

inline std::vector<float> values_of(const Samples& samples) {
  return {samples.features.values().begin(), samples.features.values().end()};
}

class UserFiles : public testing::Test {
 protected:
  /// Without `test`, the training file is tested too, so that its rows stay together and in order.
  Dataset load(std::string_view train, std::string_view test = "") {
    options.train = folder.write("train.csv", train);
    options.test = folder.write("test.csv", test.empty() ? train : test);
    return load_dataset(options, 1);
  }

  Dataset load_and_split(std::string_view train, std::uint64_t seed = 1) {
    options.train = folder.write("train.csv", train);
    return load_dataset(options, seed);
  }

  /// Loads a file or folder that is in the scratch folder already.
  Dataset open(std::string_view train, std::string_view test = "") {
    options.train = folder.path(train);
    options.test = test.empty() ? "" : folder.path(test);
    return load_dataset(options, 1);
  }

  std::string fault(std::string_view train, std::string_view test = "") {
    return refusal([&] { load(train, test); });
  }

  ScratchFolder folder;
  DataOptions options;
};

}  // namespace hdxbar
