#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "hdc/io/archive.hpp"
#include "hdc/io/csv.hpp"
#include "hdc/io/files.hpp"
#include "hdc/io/npy.hpp"
#include "tests/support/numpy.hpp"

namespace hdxbar {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Files, AWriteThatRunsOutOfRoomThrowsAndLeavesOnlyTheEarlierFile) {
  const ScratchFolder folder;
  write_file(folder.path("new/out"), "earlier");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    write_file(folder.path("new/out"), std::string(200, 'x'));
  } catch (const std::system_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("new/out"));
  EXPECT_EQ(read_file(folder.path("new/out")), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("new")), {}), 1);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  const ScratchFolder folder;
  std::filesystem::create_symlink(folder.write("real", "old"), folder.path("link"));
  write_file(folder.path("link"), "new");
  EXPECT_EQ(read_file(folder.path("real")), "new");
}

TEST(Files, AMissingOrOversizedFileIsRefusedByName) {
  const ScratchFolder folder;
  EXPECT_THAT(refusal([&] { read_file(folder.path("absent")); }),
              HasSubstr("absent: No such file"));
  std::filesystem::resize_file(folder.write("huge", ""), most_unpacked_bytes + 1);
  EXPECT_THAT(refusal([&] { read_file(folder.path("huge")); }), HasSubstr("limit of 2048 MiB"));
}

TEST(Archive, CompressedBytesAreRestoredAndRefusedIfCutAlteredOrTooLarge) {
  const ScratchFolder folder;
  ASSERT_TRUE(run_numpy(folder, R"(
import gzip, bz2, lzma
text = b"".join(b"%d," % i for i in range(5000))
open("plain", "wb").write(text)
open("gz", "wb").write(gzip.compress(text[:99]) + gzip.compress(text[99:]))
open("stored-gz", "wb").write(gzip.compress(text, 0))
open("bz2", "wb").write(bz2.compress(text))
open("xz", "wb").write(lzma.compress(text)))"));
  for (const std::string name : {"gz", "stored-gz", "bz2", "xz"}) {
    std::string bytes = read_file(folder.path(name));
    EXPECT_EQ(decompress(bytes, name), read_file(folder.path("plain")));
    EXPECT_THAT(refusal([&] { decompress(bytes, name, 20'000); }), HasSubstr("limit"));
    EXPECT_THAT(refusal([&] { decompress(bytes.substr(0, bytes.size() - 5), name); }),
                HasSubstr(name + " is cut short or damaged"));
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_THAT(refusal([&] { decompress(bytes, name); }), HasSubstr("damaged")) << name;
  }
  // compress(1): a header, then the 9-bit codes 97 and 98.
  EXPECT_EQ(decompress("\x1f\x9d\x90\x61\xc4\x00"s, "Z"), "ab");
  EXPECT_EQ(decompress("", "empty"), "");
}

TEST(Archive, AZipComesBackWholeAndEveryCutOrChangedContentIsRefused) {
  const std::vector<Member> members{{"caf\u00e9/a.txt", "first text"}, {"empty", ""}};
  std::string zip = zip_bytes(members);
  EXPECT_EQ(read_archive(zip, "z"), members);
  EXPECT_THAT(refusal([&] { read_archive(zip, "z", 9); }), HasSubstr("limit"));
  for (std::size_t size = 0; size < zip.size(); ++size) {
    EXPECT_THAT(refusal([&] { read_archive(zip.substr(0, size), "z.zip"); }), HasSubstr("z.zip"));
  }
  zip[zip.find("first")] = 'F';
  EXPECT_THAT(refusal([&] { read_archive(zip, "z.zip"); }),
              HasSubstr("z.zip is cut short or damaged"));
}

TEST(Archive, ATarGivesOnlyItsRegularFilesAndIsRefusedIfCutBetweenThem) {
  const ScratchFolder folder;
  ASSERT_TRUE(run_numpy(folder, R"(
import tarfile, os
open("a", "w").write("text")
os.symlink("a", "link")
with tarfile.open("t", "w", format=tarfile.USTAR_FORMAT) as tar:
    tar.add("a"); tar.add("link"); tar.add("a", "../b"))"));
  const std::string tar = read_file(folder.path("t"));
  EXPECT_THAT(read_archive(tar, "t"), ElementsAre(Member{"a", "text"}, Member{"../b", "text"}));
  EXPECT_THAT(refusal([&] { read_archive(tar.substr(0, 1024), "t"); }), HasSubstr("cut short"));
}

TEST(Npy, ReadsEveryPlainTypeOrderAndVersionThatNumPyWrites) {
  const ScratchFolder folder;
  ASSERT_TRUE(run_numpy(folder, R"(
counting = np.arange(24).reshape(2, 3, 4)
np.savez_compressed("all", **{end + kind + order: counting.astype(end + kind, order=order)
    for end in "<>" for order in "CF" for kind in "i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()})
np.savez("odd", half=np.float16([-1.5, 2**-24, 65504]), flags=[True, False], one=2.5,
         words=np.array(["\u00e9t\u00e9", ""], ">U4"), raw=np.array([b"ab", b"c"]))
for version in 2, 3:
    np.lib.format.write_array(open(f"v{version}", "wb"), np.int8([-7]), (version, 0))
np.save("pickle", np.array([{}], object))
np.save("complex", [1j])
np.save("record", np.zeros(2, [("a", "f4")])))"));
  const NamedArrays all = parse_npz(read_file(folder.path("all.npz")), "all");
  EXPECT_EQ(all.size(), 44U);
  for (const auto& [name, array] : all) {
    EXPECT_THAT(array.shape, ElementsAre(2, 3, 4));
    for (std::size_t i = 0; i < 24; ++i) EXPECT_EQ(array.number(i), i) << name;
  }
  const NamedArrays odd{{"half", {{3}, std::vector{-1.5F, 0x1p-24F, 65504.0F}}},
                        {"flags", {{2}, std::vector<std::uint8_t>{1, 0}}},
                        {"one", {{}, std::vector{2.5}}},
                        {"words", {{2}, std::vector{"\u00e9t\u00e9"s, ""s}}},
                        {"raw", {{2}, std::vector{"ab"s, "c"s}}}};
  EXPECT_EQ(parse_npz(read_file(folder.path("odd.npz")), "odd"), odd);
  const auto read = [&](const char* name) { return parse_npy(read_file(folder.path(name)), name); };
  EXPECT_THAT(read("v2").floats(), ElementsAre(-7));
  EXPECT_THAT(read("v3").floats(), ElementsAre(-7));
  EXPECT_THAT(refusal([&] { read("pickle.npy"); }), HasSubstr("pickled objects"));
  EXPECT_THAT(refusal([&] { read("complex.npy"); }), HasSubstr("cannot be read"));
  EXPECT_THAT(refusal([&] { read("record.npy"); }), HasSubstr("cannot be read"));
}

TEST(Npy, NumPyOpensWhatIsWritten) {
  const ScratchFolder folder;
  folder.write("w.npz", npz_bytes({{"m", {{2, 2}, std::vector{1.0F, 2.0F, 3.0F, 4.5F}}},
                                   {"bits", {{1}, std::vector{~std::uint64_t{0}}}},
                                   {"none", {{0, 3}, std::vector<std::int8_t>{}}},
                                   {"text", {{}, std::vector{"\u00e9\U0001F600"s}}}}));
  EXPECT_TRUE(run_numpy(folder, R"(
w = np.load("w.npz")
assert w["m"].dtype == np.float32 and w["m"].tolist() == [[1, 2], [3, 4.5]]
assert w["bits"].tolist() == [2**64 - 1] and w["none"].shape == (0, 3)
assert w["text"].item() == "\u00e9\U0001F600"
assert {member.date_time for member in w.zip.infolist()} == {(1980, 1, 1, 0, 0, 0)})"));
}

TEST(Npy, EveryCutIsRefusedByName) {
  const std::string bytes = npy_bytes({{3}, std::vector{1.0, 2.0, 3.0}});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(refusal([&] { parse_npy(bytes.substr(0, size), "a.npy"); }),
                AllOf(HasSubstr("a.npy"), HasSubstr("damaged")));
  }
}

TEST(CsvField, TextStaysTextInASpreadsheetAndNumbersStayNumbers) {
  for (const char* same : {"oak", "-1", "+2.5e-3", "a-b", ""}) EXPECT_EQ(csv_field(same), same);
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("-1+1"), "'-1+1");
  EXPECT_EQ(csv_field("@A1"), "'@A1");
  EXPECT_EQ(csv_field("\t=1"), "\"'\t=1\"");
  EXPECT_EQ(csv_field("a,\"b\""), R"("a,""b""")");
}

}  // namespace
}  // namespace hdxbar
