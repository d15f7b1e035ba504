// The exported test bench, run by Icarus Verilog. scripts/check-rtl runs it under Verilator too.
#include <gmock/gmock.h>

#include <cstdlib>

#include "hdc/exchange/readmemh.hpp"
#include "hdc/io/files.hpp"
#include "tests/hdc/fixtures.hpp"
#include "tests/support/files.hpp"

namespace hdxbar {
namespace {

using testing::HasSubstr;

/// Runs the command that the folder's README gives, and returns what it printed.
std::string run_bench(const ScratchFolder& folder) {
  const std::string command = "cd '" + folder.path() + "' && " +
                              R"sh(sh -c "$(grep '^ *iverilog' README.txt)" >log 2>&1)sh";
  const bool succeeded = std::system(command.c_str()) == 0;
  const std::string log = read_file(folder.path("log"));
  EXPECT_EQ(succeeded, log.contains("PASSED")) << log;
  return log;
}

TEST(TestBench, PassesForEveryEncoderWeightAndTree) {
  using enum SampleKind;
  constexpr CascadeKind flat = CascadeKind::none;
  const ScratchFolder folder;  // Each export replaces the one before.
  std::size_t trees = 0;
  for (auto [kind, options] : std::vector<std::pair<SampleKind, ModelOptions>>{
           {features, {}},
           {features, {.cascade = CascadeKind::waterfall, .threshold = 0.2, .proxies = 2}},
           {features, {.cascade = flat, .weight_levels = 2, .similarity = Similarity::dot}},
           {features, {.encoder = EncoderKind::id_level, .weight_levels = 4}},
           {text, {.ngram = 3, .cascade = flat, .weight_levels = 2}},
           {text, {.ngram = 3, .binding = Binding::two_minterm, .weight_levels = 2}},
           {signal, {.ngram = 2, .weight_levels = 3}},
           {signal, {.ngram = 3, .cascade = flat}},
           {signal, {.encoder = EncoderKind::cosine, .cascade = flat, .weight_levels = 2}}}) {
    options.dimensions = 203;
    options.epochs = 3;
    const Model model = make_problem(kind, 16, 20).fit(options);
    trees += model.cascade.nodes.size() > 1 ? 1 : 0;
    export_readmemh(model, make_problem(kind, 16, 1, 1.5F).test, folder.path());
    EXPECT_THAT(run_bench(folder), HasSubstr("PASSED")) << read_file(folder.path("model.vh"));
  }
  EXPECT_GE(trees, 3U);
}

TEST(TestBench, FollowsACosineWithArcsFencesAndANegativeGain) {
  const Problem problem = make_problem(SampleKind::features, 4, 5);
  Model model = problem.fit({.dimensions = 100, .epochs = 1});
  CosineEncoder encoder = *model.encoder.as<CosineEncoder>();
  encoder.gain *= -20;
  encoder.fences.assign(12, {-1, 1});
  for (int d = 0; d < 100; ++d) encoder.arc.push_back(static_cast<float>(d - 10) / 150);
  model.encoder = encoder;
  const ScratchFolder folder;
  export_readmemh(model, problem.test, folder.path());
  // Of 2,000 bits, fewer than 100 may go unjudged.
  EXPECT_THAT(run_bench(folder), testing::ContainsRegex("Encoder: (19..|2000) of 2000.*PASSED"));
}

TEST(TestBench, FailsWhereAnImageIsCorruptOrMissing) {
  for (const auto& [kind, names] : std::vector<std::pair<SampleKind, std::vector<std::string>>>{
           {SampleKind::features,
            {"weights", "queries", "scores", "answers", "branches", "nodes", "base", "phase", "arc",
             "inputs", "gains"}},
           {SampleKind::signal, {"items", "tie_breaker", "terms", "term_counts"}}}) {
    const Model model = make_problem(kind, 9, 20).fit({.dimensions = 200, .epochs = 2});
    const ScratchFolder folder;
    export_readmemh(model, make_problem(kind, 9, 1).test, folder.path());
    ASSERT_THAT(run_bench(folder), HasSubstr("PASSED"));
    for (const std::string& name : names) {
      const std::string clean = read_file(folder.path(name + ".hex"));
      // Every digit of the first word.
      std::string corrupt = clean;
      for (std::size_t i = clean.find('\n') + 1; clean[i] != '\n'; ++i) {
        corrupt[i] = clean[i] == '1' ? '2' : '1';
      }
      folder.write(name + ".hex", corrupt);
      EXPECT_THAT(run_bench(folder), HasSubstr("FAILED")) << name;
      std::filesystem::remove(folder.path(name + ".hex"));
      EXPECT_THAT(run_bench(folder), HasSubstr("FAILED")) << "without " << name;
      folder.write(name + ".hex", clean);
    }
  }
}

TEST(TestBench, AnEditedSourceIsNotReplaced) {
  const Problem problem = make_problem(SampleKind::features, 2, 2);
  const Model model = problem.fit({.dimensions = 10, .epochs = 1});
  const ScratchFolder folder;
  const auto export_model = [&] { export_readmemh(model, problem.test, folder.path()); };
  export_model();
  const std::string edited = read_file(folder.path("bench.sv")) + "// Mine.\n";
  folder.write("bench.sv", edited);
  EXPECT_THAT(refusal(export_model), HasSubstr("bench.sv"));
  EXPECT_EQ(read_file(folder.path("bench.sv")), edited);
}

}  // namespace
}  // namespace hdxbar
