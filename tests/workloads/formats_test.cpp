#include <fmt/format.h>
#include <matio.h>

#include "hdc/io/archive.hpp"
#include "tests/support/numpy.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Formats = UserFiles;

/// Four samples of two features in each binary format. The MATLAB files follow "MAT-File Format",
/// level 5: each element is a type, a length and bytes padded to a multiple of 8.
constexpr const char* binary_files = R"(
import gzip, struct, zipfile, zlib
X = np.array([[1.5, 2], [3, 4], [5, 6], [7, 8.5]]); y = np.array([1, 0, 1, 0])
np.savez("named", data=X, target=y, weights=y * 2)
np.savez("unnamed", X.reshape(4, 2, 1), y.astype(str))
np.savez("one-hot", X=X, y=np.eye(2)[y])
np.savez("parts", X_train=X, y_train=y, X_test=X[:1] * 2, y_test=y[:1])
np.savez("unclear", a=X, b=X * 2, c=y)
np.save("table", np.c_[X, y]); np.save("x", X); np.save("y", y)
open("y.txt", "w").write("kind\n1\n0\n1\n0\n")
open("a.choir_dat", "wb").write(struct.pack("<2i", 2, 2) +
    b"".join(struct.pack("<2fi", *row, label) for row, label in zip(X, y)))
open("a-images-idx3-ubyte", "wb").write(struct.pack(">4i", 0xD03, 4, 1, 2) + X.astype(">f4").tobytes())
open("a-labels-idx1-ubyte", "wb").write(struct.pack(">2i4B", 0x801, 4, *y))
np.savetxt("a.csv.gz", np.c_[X, y], delimiter=",")
with zipfile.ZipFile("a.zip", "w") as z: z.write("a.csv.gz"); z.writestr("__MACOSX/._a", "x")

def element(kind, body): return struct.pack("<2i", kind, len(body)) + body + bytes(-len(body) % 8)
def matrix(name, kind, shape, body):
    return element(14, element(6, struct.pack("<2i", kind, 0)) + element(5, struct.pack("<2i", *shape))
                   + element(1, name) + body)
def doubles(name, a): return matrix(name, 6, a.shape, element(9, a.tobytes("F")))
def packed(body): return struct.pack("<2i", 15, len(zlib.compress(body))) + zlib.compress(body)
head = b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM"
cells = b"".join(matrix(b"", 4, (1, 1), element(4, struct.pack("<H", 48 + label))) for label in y)
open("plain.mat", "wb").write(head + doubles(b"X", X) + doubles(b"Y", y[:, None] * 1.0))
open("packed.mat", "wb").write(head + packed(doubles(b"X", X.T)) + packed(matrix(b"Y", 1, (1, 4), cells)))

def ints(*values): return element(5, struct.pack(f"<{len(values)}i", *values))
def sparse(name, a):
    columns, rows = np.nonzero(a.T)
    starts = np.searchsorted(columns, range(a.shape[1] + 1))
    return element(14, element(6, struct.pack("<2i", 5, len(rows))) + ints(*a.shape) + element(1, name)
                   + ints(*rows) + ints(*starts) + element(9, a[rows, columns].tobytes()))
def imaginary(name): return matrix(name, 0x806, (4, 1), 2 * element(9, (y * 1.0).tobytes()))
table = np.c_[X, [5, 5, 6, 6]]  # Its last column could pass for the labels.
for name, body in {
    "sparse-x": sparse(b"X", X) + doubles(b"y", y[:, None] * 1.0),
    "sparse-y": doubles(b"X", X) + packed(sparse(b"y", y[:, None] * 1.0)),
    "sparse-one-hot": doubles(b"X", X) + sparse(b"y", np.eye(2)[y]),
    "spare": doubles(b"X", X) + doubles(b"y", y[:, None] * 1.0) + imaginary(b"z"),
    "bad-y": doubles(b"X", table) + imaginary(b"y") + doubles(b"fold", y[:, None] * 1.0),
    "bad-other": doubles(b"X", table) + imaginary(b"z"),
    "bad-rival": doubles(b"X", table) + imaginary(b"z") + doubles(b"fold", y[:, None] * 1.0),
    "bad-x": imaginary(b"X") + doubles(b"other", X) + doubles(b"y", y[:, None] * 1.0),
}.items(): open(name + ".mat", "wb").write(head + body)

# The members are those that scipy.sparse.save_npz() writes.
rows, columns = np.nonzero(X)
csr = dict(data=X.ravel(), indices=columns, indptr=[0, 2, 4, 6, 8], shape=X.shape)
np.savez("csr", format=b"csr", **csr)
np.savez("csc", format=b"csc", data=X.T.ravel(), indices=[0, 1, 2, 3] * 2, indptr=[0, 4, 8], shape=X.shape, _is_array=True)
np.savez("coo", format=b"coo", data=np.r_[X.ravel(), X.ravel()] / 2, row=np.r_[rows, rows], col=np.r_[columns, columns], shape=X.shape)
np.savez("coords", format=b"coo", data=X.ravel(), coords=[rows, columns], shape=X.shape)
np.savez("bsr", format=b"bsr", **csr)
np.savez("by-hand", labels=y, **csr)
np.savez("outside", format=b"csr", **csr | dict(indices=columns + 1))
np.savez("huge", format=b"csr", **csr | dict(shape=[4, 10**12]))
with zipfile.ZipFile("beside.zip", "w") as z: z.write("table.npy"); z.write("y.txt")
)";

void expect_the_four_samples(const Dataset& data) {
  EXPECT_THAT(values_of(data.train), ElementsAre(1.5, 2, 3, 4, 5, 6, 7, 8.5)) << data.name;
  EXPECT_THAT(data.train.labels, ElementsAre(1, 0, 1, 0)) << data.name;
}

TEST_F(Formats, EveryFormatGivesTheSameSamples) {
  ASSERT_TRUE(run_numpy(folder, binary_files));
  folder.write("a.svm", "+1 1:1.5 2:2\n0 qid:1 2:4 1:3 # note\n1 1:5 2:6\r\n0 1:7 2:8.5\n");
  for (const char* name :
       {"named.npz", "unnamed.npz", "one-hot.npz", "table.npy", "a.choir_dat",
        "a-images-idx3-ubyte", "a.csv.gz", "a.zip", "a.svm", "plain.mat", "packed.mat",
        "sparse-x.mat", "sparse-y.mat", "sparse-one-hot.mat", "spare.mat", "by-hand.npz"}) {
    const Dataset data = open(name, name);
    expect_the_four_samples(data);
    EXPECT_EQ(data.test, data.train);
  }
  const Dataset parts = open("parts.npz");
  expect_the_four_samples(parts);
  EXPECT_THAT(values_of(parts.test), ElementsAre(3, 4));

  EXPECT_THAT(refusal([&] { open("unclear.npz"); }),
              AllOf(HasSubstr("data.features"), HasSubstr("b (4 x 2)")));
  options = {.features = "a"};
  expect_the_four_samples(open("unclear.npz", "unclear.npz"));
  options = {.train_labels = folder.path("y.npy"), .test_labels = folder.path("y.txt")};
  const Dataset apart = open("x.npy", "x.npy");
  expect_the_four_samples(apart);
  EXPECT_EQ(apart.test, apart.train);
}

TEST_F(Formats, SciPysSparseMatricesNeedTheirLabelsFromAnotherFile) {
  ASSERT_TRUE(run_numpy(folder, binary_files));
  EXPECT_THAT(refusal([&] { open("csr.npz"); }),
              AllOf(HasSubstr("a sparse matrix that has no labels"), HasSubstr("train_labels")));
  options = {.train_labels = folder.path("y.npy"), .test_labels = folder.path("y.txt")};
  for (const char* name : {"csr.npz", "csc.npz", "coo.npz", "coords.npz"}) {
    expect_the_four_samples(open(name, name));
  }
  EXPECT_THAT(refusal([&] { open("bsr.npz"); }), HasSubstr("tocsr()"));
  EXPECT_THAT(refusal([&] { open("outside.npz"); }), HasSubstr("damaged sparse matrix"));
  EXPECT_THAT(refusal([&] { open("huge.npz"); }), HasSubstr("past the limit"));
}

TEST_F(Formats, AnArrayThatCannotBeReadIsNeverPassedOverForAnother) {
  ASSERT_TRUE(run_numpy(folder, binary_files));
  for (const auto& [name, cause] : {std::pair{"bad-y.mat", "bad-y.mat is neither real numbers"},
                                    {"bad-other.mat", "bad-other.mat is neither real numbers"},
                                    {"bad-rival.mat", "z (cannot be read)"},
                                    {"bad-x.mat", "bad-x.mat is neither real numbers"},
                                    {"beside.zip", "y (cannot be read)"}}) {
    const std::string file = name;
    EXPECT_THAT(refusal([&] { open(file, file); }), HasSubstr(cause));
  }
  options.label = "fold";
  EXPECT_THAT(open("bad-rival.mat", "bad-rival.mat").train.labels, ElementsAre(1, 0, 1, 0));
}

TEST_F(Formats, ACutOrAlteredFileIsRefusedByName) {
  ASSERT_TRUE(run_numpy(folder, binary_files));
  for (const std::string name : {"named.npz", "table.npy", "a.choir_dat", "a-images-idx3-ubyte",
                                 "a.csv.gz", "plain.mat", "packed.mat"}) {
    const std::string bytes = read_file(folder.path(name));
    folder.write("cut-" + name, bytes.substr(0, bytes.size() - 3));
    EXPECT_THAT(refusal([&] { open("cut-" + name); }), HasSubstr(name + " is cut short"));
  }
  std::string bytes = read_file(folder.path("packed.mat"));
  bytes.back() ^= 1;
  folder.write("altered.mat", bytes);
  EXPECT_THAT(refusal([&] { open("altered.mat"); }),
              HasSubstr("altered.mat is cut short or damaged"));
}

TEST_F(Formats, MatlabFilesOfVersion73AreRead) {
  mat_t* const file = Mat_CreateVer(folder.path("a.mat").c_str(), nullptr, MAT_FT_MAT73);
  const auto add = [&](const char* name, std::vector<double> by_column) {
    std::array<std::size_t, 2> shape{4, by_column.size() / 4};
    matvar_t* const variable =
        Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), by_column.data(), 0);
    Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
    Mat_VarFree(variable);
  };
  add("X", {1.5, 3, 5, 7, 2, 4, 6, 8.5});
  add("y", {1, 0, 1, 0});
  Mat_Close(file);
  expect_the_four_samples(open("a.mat", "a.mat"));
  // MATLAB 7.4 wrote such files under the heading of version 7.0.
  folder.write("b.mat", read_file(folder.path("a.mat")).replace(0, 14, "MATLAB 7.0 MAT"));
  expect_the_four_samples(open("b.mat", "b.mat"));
}

TEST_F(Formats, ASparseTestFileKeepsTheTrainingIndices) {
  const Dataset data = load("a 0:1 2:3\nb 1:2\n", "b 1:5 7:9\na\n");
  EXPECT_THAT(values_of(data.train), ElementsAre(1, 0, 3, 0, 2, 0));
  EXPECT_THAT(values_of(data.test), ElementsAre(0, 5, 0, 0, 0, 0));
  EXPECT_THAT(fault("a 1:1\nb 1:2\nb 1:x\n"), HasSubstr("line 3: '1:x' is not index:value"));
  EXPECT_THAT(fault("1,2 1:1\n2 1:2\n"), HasSubstr("several labels"));
}

TEST_F(Formats, ASettingThatAFormatDoesNotHeedIsPointedOut) {
  options.ignore = "1";
  EXPECT_THAT(load("a 1:1 2:1\nb 1:2\n").notes,
              testing::Contains(HasSubstr("data.ignore has no effect")));
}

TEST_F(Formats, TooManyFeaturesOrClassesAreRefused) {
  EXPECT_THAT(fault("a 1:1\nb 4000000000:1\n"), HasSubstr("the limit is 1000000"));
  std::string text = "x,class\n";
  for (int i = 0; i <= 10'000; ++i) text += fmt::format("0,{}\n", i);
  EXPECT_THAT(refusal([&] { load_and_split(text); }), HasSubstr("2 to 10000 "));
}

TEST_F(Formats, TextsComeFromLinesTablesFoldersAndArchivesAlike) {
  folder.write("lines", "Mail\nlabel\ttext\nham\tsee you, \"Al\"\r\nspam\twin a prize\n");
  folder.write("table", "body,kind\n\"see you, \"\"Al\"\"\",ham\nwin a prize,spam\n");
  const std::vector<Member> files{{"mail/README", "not a sample"},
                                  {"mail/ham/1.txt", "\uFEFFsee you, \"Al\"\r\n"},
                                  {"mail/ham/.DS_Store", "\xff"},
                                  {"mail/spam/1.txt", "win a prize"}};
  for (const Member& file : files) folder.write(file.name, file.bytes);
  folder.write("mail.zip", zip_bytes(files));
  folder.write("flat/ham_1.txt", files[1].bytes);
  folder.write("flat/spam.txt", files[3].bytes);
  for (const char* name : {"lines", "table", "mail", "mail.zip", "flat"}) {
    const Dataset data = open(name, name);
    EXPECT_EQ(data.schema.kind, SampleKind::text);
    EXPECT_THAT(data.train.texts, ElementsAre("see you, \"Al\"", "win a prize")) << name;
    EXPECT_THAT(data.schema.classes, ElementsAre("ham", "spam")) << name;
    EXPECT_EQ(data.test, data.train);
  }
  const Samples bare =
      load_samples(folder.write("new", "hello, you\nwin\n"), {}, open("lines", "lines").schema);
  EXPECT_THAT(bare.texts, ElementsAre("hello, you", "win"));
  EXPECT_THAT(bare.labels, IsEmpty());
}

TEST_F(Formats, FoldersNamedTrainAndTestAreTheSplit) {
  for (const std::string name : {"train/a/1", "train/b/1", "test/b/1"})
    folder.write("set/" + name, name);
  const Dataset data = open("set");
  EXPECT_THAT(data.train.texts, ElementsAre("train/a/1", "train/b/1"));
  EXPECT_THAT(data.test.labels, ElementsAre(1));
}

TEST_F(Formats, TablesInAnArchiveAndSpreadsheetsAreNotTakenForTexts) {
  EXPECT_THAT(fault(zip_bytes(std::vector<Member>{{"train.csv", "1,a"}, {"test.csv", "2,b"}})),
              HasSubstr("name that one file"));
  EXPECT_THAT(
      fault(zip_bytes(std::vector<Member>{{"[Content_Types].xml", "<a/>"}, {"xl/a.xml", "<a/>"}})),
      HasSubstr("pandas.read_excel"));
}

}  // namespace
}  // namespace hdxbar
