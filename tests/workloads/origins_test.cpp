#include "hdc/origins.hpp"

#include <fmt/format.h>

#include "hdc/io/npy.hpp"
#include "hdc/model_file.hpp"
#include "hdc/random.hpp"
#include "tests/support/numpy.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using Origins = UserFiles;

/// Three classes that are one apart in `a`, with a spread of a quarter, beside a category.
std::string offset_table(double offset) {
  std::string text = "colour,a,class\n";
  for (int row = 0; row < 120; ++row) {
    const int label = row / 40;
    text += fmt::format("{},{},{}\n", row % 2 == 0 ? "red" : "blue",
                        offset + label + RandomStream(1).uniform(row) / 4.0, label);
  }
  return text;
}

TEST_F(Origins, ALargeOffsetIsTakenOffBeforeRoundingInEveryFormat) {
  ASSERT_TRUE(run_numpy(folder, R"(
import struct
X = np.c_[10**12 + np.array([0, 1, 2, 3, 4]), [5, 6, 7, 8, 9]]; y = np.array([0, 1, 0, 1, 0])
np.savez("whole", X=X, y=y); np.savez("real", X=X * 1.0, y=y)
np.savetxt("a.csv", np.c_[X, y], "%d", ",")
open("a.svm", "w").write("".join(f"{k} 1:{a} 2:{b}\n" for (a, b), k in zip(X, y)))
open("a-images-idx3", "wb").write(struct.pack(">4i", 0xE03, 5, 1, 2) + X.astype(">f8").tobytes())
open("a-labels-idx1", "wb").write(struct.pack(">2i5B", 0x801, 5, *y))
)"));
  for (const char* name : {"whole.npz", "real.npz", "a.csv", "a.svm", "a-images-idx3"}) {
    const Dataset data = open(name, name);
    EXPECT_THAT(feature_origins(data.schema), ElementsAre(1e12 + 2, 0)) << name;
    EXPECT_THAT(values_of(data.train), ElementsAre(-2, 5, -1, 6, 0, 7, 1, 8, 2, 9)) << name;
    EXPECT_EQ(data.test, data.train) << name;
  }
}

TEST_F(Origins, GapsCodesAndALoneNewSampleDoNotMoveTheOrigin) {
  const Dataset data = load(
      "a,class\n-9999,x\n?,y\n-100000000.25,x\n-100000000.5,y\n-100000001,x\n"
      "-100000002,y\n-100000003,x\n-9999,y\n",
      "a,class\n-100000007.125,x\n");
  EXPECT_EQ(data.schema.columns[0].origin, -100000000.5);
  EXPECT_THAT(values_of(data.test), ElementsAre(-6.625));
}

TEST_F(Origins, ColumnsThatLoseNothingGetNone) {
  const Dataset data = load(
      "pressure,year,exact,constant,flag,sum,class\n"
      "1013.21,2001,16000001,100000000.1,0.1,1,x\n"
      "1012.87,2002,16000002,100000000.1,0.1,0.9999999999999999,y\n"
      "1014.02,2004,16000004,100000000.1,0.1,1.0000000000000002,x\n"
      "1013.55,2003,16000003,100000000.1,0.7,1,y\n");
  EXPECT_THAT(feature_origins(data.schema), testing::IsEmpty());
}

TEST_F(Origins, ASavedOrExportedModelKeepsThemAndAnswersMeasuredNumbers) {
  for (const auto& [encoder, window] : {std::pair{EncoderKind::cosine, 0UL},
                                        {EncoderKind::id_level, 0},
                                        {EncoderKind::cosine, 2},
                                        {EncoderKind::spatio_temporal, 2}}) {
    options.window = window;
    const Dataset data = load(offset_table(1e8 + 0.1));
    const Model model = train_model(data.schema, data.train,
                                    {.dimensions = 2000, .encoder = encoder, .ngram = 2}, 1);
    save_model(model, folder.path("model.npz"));
    export_arrays(model, folder.path("arrays"));
    for (const Model& back :
         {load_model(folder.path("model.npz")), import_arrays(folder.path("arrays"))}) {
      EXPECT_EQ(feature_origins(back.schema), feature_origins(model.schema));
      const Samples again = load_samples(options.train, {}, back.schema);
      EXPECT_EQ(predict(back, again).labels, data.train.labels);
    }
  }
}

TEST_F(Origins, TheLibraryRefusesFeaturesThatStillHaveThem) {
  const Dataset data = load(offset_table(1e8));
  const Model model = train_model(data.schema, data.train, {.dimensions = 1000}, 1);
  Matrix<double> measured(2, 3);
  std::ranges::copy(std::vector{1.0, 0.0, 1e8 + 2.1, 0.0, 1.0, 1e8 + 0.1},
                    measured.values().begin());
  EXPECT_THAT(predict(model, {less_origins(model.schema, measured)}).labels, ElementsAre(2, 0));
  EXPECT_THAT(refusal([&] { predict(model, {less_origins({}, measured)}); }),
              HasSubstr("less_origins()"));
}

TEST_F(Origins, OnlyAModelThatHasThemIsOfVersion2AndItsArraysAreChecked) {
  const auto manifest = [&](double offset) {
    const Dataset data = load(offset_table(offset));
    export_arrays(train_model(data.schema, data.train, {.dimensions = 64}, 1), folder.path("out"));
    return read_file(folder.path("out/manifest.json"));
  };
  EXPECT_THAT(manifest(10), AllOf(HasSubstr("\"version\":1"), testing::Not(HasSubstr("origin"))));
  EXPECT_THAT(manifest(1e8), HasSubstr("\"version\":2"));
  folder.write("out/origin.npy", npy_bytes({{3}, std::vector{5.0, 0.0, 1e8 + 0.1}}));
  EXPECT_THAT(refusal([&] { import_arrays(folder.path("out")); }), HasSubstr("0 for a category"));
  std::filesystem::remove(folder.path("out/manifest.json"));
  EXPECT_THAT(feature_origins(import_arrays(folder.path("out")).schema),
              ElementsAre(5, 0, 1e8 + 0.1));
}

}  // namespace
}  // namespace hdxbar
