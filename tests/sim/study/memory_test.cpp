#include "sim/study/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>

#include "hdc/io/files.hpp"
#include "hdc/parallel.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

TEST(Memory, TheEstimateIsWithinAThirdOfTheMeasuredPeak) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer keeps freed memory";
#endif
  using Job = std::vector<std::string>;
  const ScratchFolder folder;
  const Job base = small_problem + Job{"data.synthetic.noise=0.3", "hdc.dimensions=10000",
                                       "hdc.epochs=1", "run.chips=1", "run.threads=1"};
  const Job wide{"data.synthetic.features=1500", "data.synthetic.samples_per_class=10"};
  for (const Job& job : std::vector<Job>{
           wide + Job{"device.read_noise=per-read"},
           wide + Job{"array.rows=2", "device.age=0.5s"},
           wide + Job{"hdc.encoder=id-level", "sense.noise=5%", "run.queries=12"},
           {"array.rows=1", "hdc.dimensions=20000", "adc.noise=1", "device.read_noise=per-read"},
           {"chip.weights=bit-sliced", "chip.slices=6", "hdc.dimensions=30000"},
           {"data.synthetic.classes=600", "data.synthetic.samples_per_class=5", "run.queries=64"},
           {"data.synthetic.samples_per_class=8000"},
           {"data.synthetic.samples_per_class=5000", "data.synthetic.features=250",
            "hdc.dimensions=128"}}) {
    // A process that a shell has forked does not inherit the peak of this one.
    const std::string command = fmt::format("'{}' run --json --set {} >'{}'; true", HDXBAR_PROGRAM,
                                            fmt::join(base + job, " --set "), folder.path("out"));
    ASSERT_EQ(std::system(command.c_str()), 0);
    const auto peak = boost::json::parse(read_file(folder.path("out")))
                          .at_pointer("/host/peak_memory_bytes")
                          .to_number<double>();
    double estimate = 0;
    with_threads(1,
                 [&] { estimate = total_bytes(synthetic_job_memory(settings_from(base + job))); });
    EXPECT_GT(peak, 100e6) << command;
    EXPECT_NEAR(estimate / peak, 1, 1.0 / 3) << command;
  }
}

}  // namespace
}  // namespace hdxbar
