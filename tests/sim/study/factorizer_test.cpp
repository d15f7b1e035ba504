#include "hdc/factorizer.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hdc/algebra/packed.hpp"
#include "hdc/io/npy.hpp"
#include "sim/study/factorizer/problems.hpp"
#include "tests/support/numpy.hpp"
#include "tests/support/tiny_chip.hpp"

namespace hdxbar {
namespace {

using Changes = std::vector<std::string>;

const Changes small_network{"run.task=factorize",     "hdc.dimensions=200",
                            "factorizer.codebook=40", "factorizer.iterations=400",
                            "run.queries=40",         "run.chips=1",
                            "baseline.simulate=false"};

Result factorize_with(const Changes& words) {
  return run_study(settings_from(small_network + words));
}

Array signs_of(const BitMatrix& bits) {
  Matrix<float> values(bits.rows(), bits.dimensions());
  for (std::size_t row = 0; row < bits.rows(); ++row) unpack_values(bits, row, values.row(row));
  return {{values.rows(), values.columns()},
          std::vector(values.values().begin(), values.values().end())};
}

TEST(Factorizer, InSoftwareEqualsThePublishedIterationWrittenInNumPy) {
  const BitMatrix codebook = draw_codebook(24, 130, RandomStream(1));
  const Problems problems = draw_problems(codebook, 3, 20, RandomStream(2));
  const Factorization found = factorize(codebook, problems.products, {3, 24, 0.17, 0.625, 150});
  const auto listed = [](const Matrix<Label>& labels) {
    return Array{{labels.rows(), 3}, std::vector(labels.values().begin(), labels.values().end())};
  };
  const ScratchFolder folder;
  folder.write("a.npz",
               npz_bytes({{"X", signs_of(codebook)},
                          {"products", signs_of(problems.products)},
                          {"truth", listed(problems.factors)},
                          {"found", listed(found.factors)},
                          {"iterations", vector_array(std::vector<std::int64_t>(
                                             found.iterations.begin(), found.iterations.end()))}}));
  EXPECT_TRUE(run_numpy(folder, R"(
a = np.load("a.npz")
books = [np.roll(a["X"], f, axis=1) for f in range(3)]
sign = lambda v: np.where(v >= 0, 1, -1)
assert (a["iterations"] == 150).any() and (a["iterations"] < 150).any()
for product, truth, found, iterations in zip(a["products"], a["truth"], a["found"], a["iterations"]):
    assert (product == np.prod([books[f][truth[f]] for f in range(3)], axis=0)).all()
    estimates, answers = [sign(X.sum(0)) for X in books], [0, 0, 0]
    for count in range(1, 151):
        greatest = 0
        for f, X in enumerate(books):
            dots = X @ (product * estimates[f - 1] * estimates[f - 2])
            dots[dots / 130 < 0.17] = 0
            answers[f] = dots.argmax() if dots.any() else answers[f]
            greatest = max(greatest, dots.max() / 130)
            estimates[f] = sign(X.T @ dots)
        if greatest > 0.625:
            break
    assert count == iterations and answers == list(found)
)"));
}

TEST(Factorizer, WithoutNoiseEitherChipTakesTheSoftwaresEveryStep) {
  for (const Changes& chip :
       {Changes{"array.rows=64", "array.columns=32"},
        Changes{"factorizer.factors=4", "factorizer.codebook=9"},
        Changes{"chip.design=digital", "baseline.dither=0", "hdc.dimensions=120"}}) {
    const Result result = factorize_with(Changes{"ideal"} + chip);
    EXPECT_EQ(result.hardware->first_chip, result.reference_labels) << chip[0];
    EXPECT_EQ(result.hardware->iterations, result.reference.iterations) << chip[0];
  }
}

TEST(Factorizer, NoiseOnEachReadFreesTheSearchFromItsCycles) {
  const Result result = factorize_with({"factorizer", "device.read_noise=per-read",
                                        "factorizer.threshold=0.135", "factorizer.codebook=64",
                                        "factorizer.iterations=1500", "baseline.simulate=true"});
  EXPECT_LT(result.reference.accuracy.mean, 0.5);
  EXPECT_GT(result.hardware->accuracy.mean, 0.85);
  EXPECT_GT(result.digital->accuracy, 0.75);
  EXPECT_LT(result.hardware->loss.high, 0);
}

TEST(Factorizer, GivesTheSameAtBothTimingLevelsUnderNoiseAndUpsets) {
  const Changes words{"device.read_noise=per-read", "faults.upsets_per_query=20",
                      "hardening.watchdog=1us", "hardening.scrub_interval=1ms", "run.queries=12"};
  const HardwareSummary batched = *factorize_with(words).hardware;
  const HardwareSummary clocked = *factorize_with(words + Changes{"run.timing=cycle"}).hardware;
  EXPECT_GT(batched.upsets, 0);
  EXPECT_EQ(clocked.first_chip, batched.first_chip);
  EXPECT_EQ(clocked.latency_cycles, batched.latency_cycles);
  EXPECT_DOUBLE_EQ(total_of(clocked.costs.energy_j), total_of(batched.costs.energy_j));
}

TEST(Factorizer, CountsTheReadsOfAHandCalculation) {
  // One iteration has three similarities and two projections, since the last is not needed.
  const Bench bench(small_network + Changes{"ideal", "factorizer.iterations=1", "run.queries=1"});
  const ChipRecord record =
      simulate_chip(bench.plan, RandomStream(1),
                    {.encoded = &bench.subject.encoded, .requests = each_sample(1)})
          .record;
  EXPECT_EQ(record.devices, 2 * 2 * 200 * 40);
  EXPECT_EQ(record.events("similarity_memory", Item::converter), 3 * 40);
  EXPECT_EQ(record.events("projection_memory", Item::converter), 2 * 200);
  // Each of 8,000 set devices conducts 25 uS at 0.2 V for 100 ns, or 500,000 aC.
  EXPECT_EQ(record.events("similarity_memory", Item::cell), std::uint64_t{3} * 8000 * 500'000);
}

TEST(Factorizer, TakesProblemsAndNotFactorsAsTheIndependentDraws) {
  // Factors are found or missed together, so the interval is nearly the binomial one for 40.
  const Result result = factorize_with({"ideal", "factorizer.iterations=30"});
  const auto [mean, low, high] = result.hardware->accuracy;
  EXPECT_DOUBLE_EQ(mean, agreement(result.hardware->first_chip, result.labels));
  EXPECT_DOUBLE_EQ(result.reference.accuracy.mean, mean);
  EXPECT_NEAR(high - low, 2 * 1.96 * std::sqrt(mean * (1 - mean) / 40), 0.04);
}

TEST(Factorizer, IsSweptLikeAnyRun) {
  const ScratchFolder folder;
  const Outcome outcome =
      command_line(Changes{"sweep", "--over", "factorizer.codebook=8,16", "--over",
                           "device.age=0,1d", "--out", folder.path("out")} +
                   as_arguments(small_network));
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(read_file(folder.path("out/results.csv")),
              testing::HasSubstr("hardware.iterations.mean"));
  EXPECT_THAT(command_line({"factorize", "--set", "factorizer.threshold=0.9"}).errors,
              testing::HasSubstr("must be above the threshold"));
}

}  // namespace
}  // namespace hdxbar
