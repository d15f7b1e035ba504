#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <boost/json.hpp>
#include <filesystem>

#include "hdc/io/files.hpp"
#include "hdc/model_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using testing::HasSubstr;

const std::string stored = HDXBAR_SOURCE_DIR "/tests/stored/";

double stored_accuracy(const std::string& model, const std::string& samples) {
  const Outcome outcome =
      command_line({"predict", stored + samples, "--model", stored + model, "--json"});
  return boost::json::parse(outcome.out).at("accuracy").to_number<double>();
}

TEST(StoredFiles, AModelOfVersionOneOpensWhole) {
  const Model model = load_model(stored + "model-1.npz");
  EXPECT_THAT(model.schema.classes, testing::UnorderedElementsAre("pole", "tile", "plank"));
  EXPECT_THAT(model.schema.columns.at(2).categories, testing::UnorderedElementsAre("red", "green"));
  EXPECT_EQ(dimensions_of(model.encoder), 128U);
  EXPECT_EQ(model.record.curve.size(), 3U);
  EXPECT_EQ(stored_accuracy("model-1.npz", "shapes.csv"), 1);
}

TEST(StoredFiles, ModelsOfVersionTwoOpenWhole) {
  const Model model = load_model(stored + "model-2.npz");
  EXPECT_NEAR(model.schema.columns.at(0).origin, 1.7e9, 1000);
  EXPECT_FALSE(model.encoder.as<CosineEncoder>()->quantiles.values().empty());
  EXPECT_EQ(model.cascade.stages.size(), 1U);
  EXPECT_EQ(stored_accuracy("model-2.npz", "trees.csv"), 1);

  EXPECT_EQ(load_model(stored + "model-2-given.npz").encoder.shape().code.bits, 4U);
  EXPECT_EQ(stored_accuracy("model-2-given.npz", "vectors.csv"), 1);
}

void expect_fields_of(const boost::json::value& old, const boost::json::value& now,
                      const std::string& path) {
  if (path.starts_with(".settings.technology.") && now == "auto") return;
  ASSERT_TRUE(old.kind() == now.kind() || (old.is_number() && now.is_number())) << path;
  if (!old.is_object()) return;
  for (const auto& field : old.get_object()) {
    const std::string name = path + '.' + std::string(field.key());
    ASSERT_TRUE(now.get_object().contains(field.key())) << name;
    expect_fields_of(field.value(), now.at(field.key()), name);
  }
}

TEST(StoredFiles, AResultStillHasEveryFieldOfVersionOne) {
  const boost::json::value now = boost::json::parse(
      command_line({"run", "--json", "--set", "data.train=" + stored + "shapes.csv", "--set",
                    "hdc.model=" + stored + "model-1.npz"})
          .out);
  EXPECT_EQ(now.at("format_version"), 1);
  EXPECT_THAT(command_line({"--version"}).out,
              HasSubstr(now.at("hdxbar_version").as_string().c_str()));
  expect_fields_of(boost::json::parse(read_file(stored + "result-1.json")), now, "");
}

/// Runs the program itself, after some shell commands that limit it.
Outcome limited(const std::string& limits, const std::string& arguments,
                const ScratchFolder& folder) {
  const std::string command = fmt::format(
      "cd '{}' && ({}; exec '{}' {}) 2>&1 >/dev/null | cat >errors; exit ${{PIPESTATUS[0]}}",
      folder.path(), limits, HDXBAR_PROGRAM, arguments);
  const int status = std::system(("bash " + folder.write("command.sh", command)).c_str());
  return {WEXITSTATUS(status), "", read_file(folder.path("errors"))};
}

TEST(Faults, AJobBeyondTheMemoryOrALimitIsRefusedAtOnce) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a cap on its address space";
#endif
  const ScratchFolder folder;
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"run --set hdc.dimensions=1000000",
            "samples, and this process may use 1.02 GB; lower hdc.dimensions"},
           {"run --set array.rows=1 --set chip.weights=bit-sliced --set chip.slices=7 "
            "--set hdc.dimensions=50000",
            "for the tiles of a chip"},
           {"sweep --out out --over array.rows=256,1 --set hdc.dimensions=200000 "
            "--set data.set=synthetic --set data.synthetic.classes=2",
            "at array.rows=1: the job needs"},
           {"run synthetic --set data.synthetic.classes=2 --set data.synthetic.features=13000 "
            "--set device.read_noise=per-read --set array.columns=4096",
            "for the wires of a chip"},
           {"run synthetic --set data.synthetic.samples_per_class=10000 --set hdc.dimensions=64",
            "for 10000000 synthetic samples of 64 features"},
           {"inject --injections 1e7", "for 10000000 injections"},
           {"run --set hdc.dimensions=1000001", "from 1 to 1000000"},
           {"run synthetic --set data.synthetic.classes=10001 --set hdc.dimensions=64", "10000"},
           {"inject --injections 1e9", "from 1 to 10000000"}}) {
    // The limit on processor time ends a job that was not refused.
    const Outcome outcome =
        limited("ulimit -v 1000000 -t 10", arguments + " --set run.threads=1", folder);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
}

TEST(Faults, AFullDiskOrAKillWhileWritingLeavesTheEarlierFileIntact) {
  const ScratchFolder folder;
  const std::string train =
      "train --model model.npz --set hdc.dimensions=2000 --set data.train=" + stored + "shapes.csv";
  const std::string earlier =
      read_file(folder.write("model.npz", read_file(stored + "model-1.npz")));
  const Outcome full = limited("trap '' XFSZ; ulimit -f 8", train, folder);
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("model.npz"));
  EXPECT_EQ(read_file(folder.path("model.npz")), earlier);
  // Without the trap, the signal kills the program in the middle of its write.
  EXPECT_GT(limited("ulimit -c 0 -f 8", train, folder).status, 128);
  EXPECT_EQ(read_file(folder.path("model.npz")), earlier);
}

TEST(Faults, AWriteThatFailsOrIsKilledLeavesNoFileAndNoFolder) {
  const ScratchFolder folder;
  // predictions.csv is within the limit, and report.html is not.
  const std::string run = "run --out new/out --set data.train=" + stored + "shapes.csv";
  EXPECT_EQ(limited("trap '' XFSZ; ulimit -f 100", run, folder).status, 1);
  EXPECT_GT(limited("ulimit -c 0 -f 100", run, folder).status, 128);
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    names.push_back(entry.path().filename());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("command.sh", "errors"));
}

TEST(Faults, TheVectorInstructionsCanBeLimited) {
  const ScratchFolder folder;
  EXPECT_THAT(limited("export HDXBAR_VECTORS=MMX", "--version", folder).errors,
              HasSubstr("HDXBAR_VECTORS cannot be 'MMX'; this processor has"));
}

}  // namespace
}  // namespace hdxbar
