#include <gmock/gmock.h>

#include <boost/json.hpp>

#include "hdc/io/files.hpp"
#include "tests/support/numpy.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

std::string output_of(const Words& arguments) {
  const Outcome outcome = command_line(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome.out;
}

TEST(Predict, LabelsAFileWithOrWithoutItsLabelsAndKeepsFormulasAsText) {
  const ScratchFolder folder;
  std::string table = "x,y,kind\n";
  for (int i = 10; i < 30; ++i) {
    table += "0." + std::to_string(i) + ",1.5,=low\n9." + std::to_string(i) + ",2.5,high\n";
  }
  const std::string model = folder.path("model.npz");
  output_of({"train", "--set", "data.train=" + folder.write("train.csv", table), "--model", model});
  EXPECT_EQ(
      output_of({"predict", folder.write("new.csv", "x,y\n9.1,2.5\n0.2,1.5\n"), "--model", model}),
      "sample,prediction\n0,high\n1,'=low\n");

  const std::string labelled = folder.write("known.csv", "x,y,kind\n9.1,2.5,high\n0.2,,high\n");
  const Outcome outcome = command_line({"predict", labelled, "--model", model});
  EXPECT_EQ(outcome.out, "sample,prediction,label\n0,high,high\n1,'=low,high\n");
  EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("1 missing value"), HasSubstr("50.00%")));
  const auto json =
      boost::json::parse(output_of({"predict", labelled, "--json", "--model", model}));
  EXPECT_EQ(json.at("accuracy").as_double(), 0.5);
  EXPECT_EQ(json.at("predictions").at(1).as_string(), "=low");
}

TEST(ModelCommands, BadInputGivesStatusTwoAndNamesTheCause) {
  const ScratchFolder folder;
  const std::string junk = folder.write("junk.npz", "not a zip");
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{"predict", "--model", junk}, "needs a file of samples"},
           {{"predict", junk, "--model", junk}, "junk.npz is not a model"},
           {{"export", "--model", junk, "--out", folder.path(), "--format", "vhdl"}, "'vhdl'"},
           {{"export", "letter", "--model", junk, "--out", folder.path()},
            "only --format readmemh"},
           {{"import", folder.path(), "--model", junk}, "'weights' is missing"}}) {
    const Outcome outcome = command_line(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST(ModelCommands, NumpyReproducesThePredictionsFromTheFileAndFromTheMemoryImages) {
  const ScratchFolder folder;
  const std::string model = folder.path("model.npz");
  const Words problem =
      as_arguments(small_problem + Words{"hdc.cascade=balanced", "data.synthetic.noise=0.6"});
  output_of(Words{"train", "--model", model} + problem);
  output_of({"export", "--model", model, "--out", folder.path("arrays")});
  output_of(Words{"export", "--model", model, "--format", "readmemh", "--out", folder.path()} +
            problem);
  ASSERT_TRUE(
      run_numpy(folder, "np.save('x.npy', np.random.default_rng(1).normal(0, 0.3, (50, 21)))"));
  folder.write("out.json",
               output_of({"predict", folder.path("x.npy"), "--json", "--model", model}));
  EXPECT_TRUE(run_numpy(folder, R"(
import json
m = np.load('model.npz')
classes = json.loads(m['manifest.json'])['schema']['classes']
assert (np.load('arrays/weights.npy') == m['weights']).all()

def search(scores, branches, ends, margins):
    rows = lambda node: range(ends[node - 1] if node else 0, ends[node])
    step = list(rows(0))
    while True:
        best = max(step, key=lambda row: scores[row])
        if branches[best] >= 0:
            return branches[best]
        bar = scores[best] - margins[np.searchsorted(ends, best, 'right')]
        step = sorted(r for row in step if row == best or scores[row] > bar for r in rows(-branches[row]))

assert len(m['node_sizes']) > 1
x = (np.load('x.npy') - m['centre']) * m['scale']
scores = np.sign(np.cos(2 * np.pi * (m['gain'] * x @ m['base'] + m['phase']))) @ m['weights'].T
found = [classes[search(s, m['branches'], m['node_sizes'].cumsum(), m['margins'])] for s in scores]
assert found == json.load(open('out.json'))['predictions']

def image(name, kind):
    lines = [line.strip() for line in open(name + '.hex') if not line.startswith('//')]
    return np.array([np.frombuffer(bytes.fromhex(l.zfill(len(l) + len(l) % 2))[::-1], kind) for l in lines])

queries = 2 * np.unpackbits(image('queries', 'u1'), axis=1, bitorder='little')[:, :300].astype(int) - 1
scores = queries @ image('weights', '<i2').T
assert (scores.ravel() == image('scores', '<i8').ravel()).all()
nodes = image('nodes', '<i8')
found = [search(s, image('branches', '<i4').ravel(), nodes[:, 1], nodes[:, 2]) for s in scores]
assert found == list(image('answers', '<i4').ravel()) and len(found) == 96
)"));
}

/// Means over the first `seeds` seeds.
struct Figures {
  double accuracy = 0;
  double comparisons = 0;
};

Figures figures_of(const Words& words, int seeds = 1) {
  Figures mean;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Subject subject =
        prepare_subject(settings_from(words + Words{"run.seed=" + std::to_string(seed)}));
    mean.accuracy += agreement(subject.reference.labels, subject.queries.labels) / seeds;
    mean.comparisons += subject.reference.comparisons_per_query / seeds;
  }
  return mean;
}

// One seed stays within about half a point of the means in docs/accuracy.md.

TEST(Accuracy, LetterKeepsItsFigures) {
  EXPECT_GT(figures_of({"letter", "hdc.trainer=margin", "hdc.cascade=none"}).accuracy, 0.96);
}

TEST(Accuracy, IsoletKeepsItsFigures) {
  SKIP_WITHOUT_DATA();
  const Figures flat = figures_of({"isolet", "hdc.cascade=none"});
  EXPECT_GT(flat.accuracy, 0.945);
  const Figures balanced = figures_of({"isolet"});
  EXPECT_NEAR(balanced.accuracy, flat.accuracy, 0.005);
  EXPECT_LT(balanced.comparisons, 12.5);
  const Figures waterfall = figures_of({"isolet", "hdc.cascade=waterfall"});
  EXPECT_NEAR(waterfall.accuracy, flat.accuracy, 0.015);
  EXPECT_LT(waterfall.comparisons, 26);
  EXPECT_GT(figures_of({"isolet", "hdc.trainer=margin"}).accuracy, 0.955);
  EXPECT_GT(figures_of({"isolet", "chip.weights=binary"}).accuracy, 0.945);
  EXPECT_GT(figures_of({"isolet", "hdc.encoder=id-level", "chip.weights=binary"}).accuracy, 0.89);
}

TEST(Accuracy, PlantKeepsItsFigures) {
  SKIP_WITHOUT_DATA();
  const Figures balanced = figures_of({"plant"}, 3);
  EXPECT_GT(balanced.accuracy, 0.76);
  EXPECT_LT(balanced.comparisons, 28);
  EXPECT_GT(figures_of({"plant", "hdc.trainer=margin"}, 3).accuracy, 0.82);
  EXPECT_NEAR(figures_of({"plant", "chip.weights=binary"}, 3).accuracy, balanced.accuracy, 0.015);
  EXPECT_GT(figures_of({"plant", "hdc.trainer=margin", "chip.weights=binary"}, 3).accuracy, 0.82);
}

TEST(Accuracy, TextsAndSignalsKeepTheirFigures) {
  SKIP_WITHOUT_DATA();
  EXPECT_GT(figures_of({"languages"}).accuracy, 0.976);
  EXPECT_GT(figures_of({"news"}).accuracy, 0.95);
  EXPECT_GT(figures_of({"emg"}, 3).accuracy, 0.94);
  EXPECT_GT(figures_of({"emg", "hdc.encoder=id-level", "chip.weights=binary"}, 3).accuracy, 0.93);
}

}  // namespace
}  // namespace hdxbar
