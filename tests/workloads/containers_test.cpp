// Files of several arrays: HDF5 as h5py writes it, MATLAB's cells and texts, and unread members.
#include "hdc/io/files.hpp"
#include "tests/support/numpy.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Containers : public UserFiles {
 protected:
  void make(const std::string& script) {
    ASSERT_TRUE(run_numpy(
        folder, "X = np.array([[1.5, 2], [3, 4], [5, 6], [7, 8.5]])\ny = np.array([1, 0, 1, 0])\n" +
                    script));
  }
  Dataset expect_samples(const std::string& name) {
    Dataset data = open(name, name);
    EXPECT_THAT(values_of(data.train), ElementsAre(1.5, 2, 3, 4, 5, 6, 7, 8.5)) << name;
    EXPECT_THAT(data.train.labels, ElementsAre(1, 0, 1, 0)) << name;
    return data;
  }
  std::string fault_of(const std::string& name) {
    return refusal([&] { open(name, name); });
  }
};

constexpr const char* hdf5_files = R"(
import h5py
def save(name, options={}, **arrays):
    with h5py.File(name + ".h5", "w", **options) as file:
        for key, array in arrays.items(): file[key.replace("__", "/")] = array
def edit(name): return h5py.File(name + ".h5", "a")
save("plain", X=X, y=y)
save("types", dict(userblock_size=1024), X=X.astype(">f2"), y=y.astype(bool))
save("group", set__data=X.T, set__labels=np.eye(2, dtype="u1")[y].T, set__rate=250)
save("fixed", X=X, y=np.array([b"no", b"yes!"])[y])
save("strings", X=X, y=np.array(["gr\u00fcn", "wei\u00df"], h5py.string_dtype())[y])
save("parts", train__X=X, train__y=y, test__X=2 * X[:1], test__y=y[:1])
save("spare", X=X, y=y, z=1j * y, far=h5py.ExternalLink("plain.h5", "X"))
with edit("spare") as file: file.create_dataset("huge", (10**6, 10**6), "f8", chunks=(9, 9))
save("sparse", y=y, X__data=X.ravel(), X__indices=[0, 1] * 4, X__indptr=[0, 2, 4, 6, 8])
with edit("sparse") as file: file["X"].attrs.update({"shape": X.shape, "encoding-type": "csr_matrix"})
for name, packing in [("gzip", "gzip"), ("lzf", "lzf")]:
    with h5py.File(name + ".h5", "w") as file:
        file.create_dataset("X", data=X, compression=packing, shuffle=True); file["y"] = y
save("virtual", y=y)
layout = h5py.VirtualLayout(X.shape, "f8"); layout[:] = h5py.VirtualSource("gone.h5", "X", X.shape)
with edit("virtual") as file: file.create_virtual_dataset("X", layout)
save("frame", df__block0_values=X, df__axis1=y)
with edit("frame") as file: file["df"].attrs["pandas_type"] = "frame"
save("batch", X=X.reshape(4, 2, 1), y=y)
)";

TEST_F(Containers, Hdf5GivesWhatH5pyWrote) {
  make(hdf5_files);
  for (const std::string name : {"plain", "types", "group", "fixed", "spare", "sparse", "gzip"}) {
    expect_samples(name + ".h5");
  }
  EXPECT_THAT(expect_samples("strings.h5").schema.classes, ElementsAre("grün", "weiß"));
  EXPECT_THAT(values_of(open("parts.h5").test), ElementsAre(3, 4));
  EXPECT_THAT(fault_of("lzf.h5"), HasSubstr("compression='gzip'"));
  EXPECT_THAT(fault_of("virtual.h5"), HasSubstr("lies in other files"));
  EXPECT_THAT(fault_of("frame.h5"), HasSubstr("pandas.read_hdf"));
  folder.write("cut.h5", read_file(folder.path("plain.h5")).substr(0, 2000));
  EXPECT_THAT(fault_of("cut.h5"), HasSubstr("cut.h5 is cut short"));
  for (const auto& [name, cause] :
       {std::pair{"huge", "more than the limit"}, {"far", "other files"}, {"z", "neither real"}}) {
    options.features = name;
    EXPECT_THAT(fault_of("spare.h5"), HasSubstr(cause));
  }
  options = {.wants_signals = true};
  EXPECT_EQ(expect_samples("batch.h5").schema.window, 2);
}

/// Level 5 of "MAT-File Format". MATLAB stores text as UTF-16 units, and SciPy as UTF-8.
constexpr const char* matlab_files = R"(
import struct, zlib
def element(kind, body): return struct.pack("<2i", kind, len(body)) + body + bytes(-len(body) % 8)
def ints(*values): return element(5, struct.pack(f"<{len(values)}i", *values))
def matrix(name, kind, shape, body, room=0):
    return element(14, element(6, struct.pack("<2i", kind, room)) + ints(*shape) + element(1, name) + body)
def doubles(name, a): return matrix(name, 6, np.atleast_2d(a).shape, element(9, (np.array(a) * 1.0).tobytes("F")))
def cells(name, items): return matrix(name, 1, (1, len(items)), b"".join(items))
def numbers(name, items): return cells(name, [doubles(b"", item) for item in items])
def text(name, rows, code):
    letters = "".join(map("".join, zip(*rows)))
    body = element(16, letters.encode()) if code == 8 else element(4, letters.encode("utf-16le"))
    return matrix(name, 4, (len(rows), len(rows[0])), body)
def packed(body, flip=0):
    stream = bytearray(zlib.compress(body)); stream[-1] ^= flip
    return struct.pack("<2i", 15, len(stream)) + stream
words = np.array(["gr\u00fcn", "\u767d   "])[y]
x = doubles(b"X", X)
for name, body in {
    "utf-8": x + text(b"y", words, 8), "utf-16": x + packed(text(b"y", words, 16)),
    "words": x + cells(b"y", [text(b"", [word.strip()], 8) for word in words]),
    "scalars": x + numbers(b"y", y),
    "hot-columns": doubles(b"X", X.T) + doubles(b"y", np.eye(2)[y].T),
    "sparse-columns": x + matrix(b"y", 5, (2, 4), ints(*y) + ints(0, 1, 2, 3, 4) + element(9, np.ones(4).tobytes()), 4),
    "fields": packed(matrix(b"s", 2, (1, 1), struct.pack("<2Hi", 5, 4, 8) + element(1, b"data\0\0\0\0labels\0\0") + doubles(b"", X) + numbers(b"", y))),
    "rows": numbers(b"X", X) + doubles(b"y", y),
    "blocks": numbers(b"X", [X[:1], X[1:]]) + numbers(b"y", [y[:1], y[1:]]),
    "spare": x + doubles(b"y", y) + packed(doubles(b"z", np.arange(9000.0)), 1),
    "classes": numbers(b"trials", [X[:1], X[1:]]),
    "named": numbers(b"X", [X[:1], X[1:]]) + text(b"labels", ["b", "a"], 16),
    "recordings": numbers(b"X", [X[:2].T, X[:3].T, X[1:].T]) + doubles(b"y", [1, 0, 1]),
}.items(): open(name + ".mat", "wb").write(b"Saved by some tool".ljust(124) + b"\0\1IM" + body)
)";

TEST_F(Containers, MatlabsCellsTextsAndOneHotLabelsAreRead) {
  make(matlab_files);
  for (const std::string name : {"utf-8", "utf-16", "words"}) {
    EXPECT_THAT(expect_samples(name + ".mat").schema.classes, ElementsAre("grün", "白"));
  }
  for (const std::string name :
       {"scalars", "hot-columns", "sparse-columns", "fields", "rows", "blocks", "spare"}) {
    expect_samples(name + ".mat");
  }
  const Dataset classes = open("classes.mat", "classes.mat");
  EXPECT_THAT(values_of(classes.train), ElementsAre(1.5, 2, 3, 4, 5, 6, 7, 8.5));
  EXPECT_THAT(classes.train.labels, ElementsAre(0, 1, 1, 1));
  EXPECT_EQ(classes.test, classes.train);
  EXPECT_THAT(open("named.mat", "named.mat").train.labels, ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(values_of(open("recordings.mat", "recordings.mat").train),
              ElementsAre(1.5, 2, 2.25, 3, 3, 4, 1.5, 2, 3, 4, 5, 6, 3, 4, 5, 6, 7, 8.5));
  options.label = "z";
  EXPECT_THAT(fault_of("spare.mat"), HasSubstr("damaged"));
}

TEST_F(Containers, AnNpzMemberThatIsNotNeededIsNotRead) {
  make(R"(
np.savez("pickled", X=X, y=y, names=np.array(["a", None]))
np.savez("damaged", X=X, y=y, z=np.full((4, 9000), 7.0))
stored = open("damaged.npz", "rb").read(); at = stored.rindex(np.float64(7).tobytes())
open("damaged.npz", "wb").write(stored[:at] + b"!" + stored[at + 1:])
)");
  expect_samples("pickled.npz");
  expect_samples("damaged.npz");
  options.features = "z";
  EXPECT_THAT(fault_of("damaged.npz"), HasSubstr("damaged.npz is cut short or damaged"));
  options = {.label = "names"};
  EXPECT_THAT(fault_of("pickled.npz"), HasSubstr("pickled.npz holds pickled objects"));
}

}  // namespace
}  // namespace hdxbar
