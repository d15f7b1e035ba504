#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/json.hpp>
#include <filesystem>
#include <map>

#include "hdc/io/files.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

/// Commands that run in a folder with a table, a config that includes another, and a model.
class Outputs : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  Outputs() {
    fs::current_path(folder.path());
    folder.write("data.csv", made_up_signal());
    folder.write("base.toml", "hdc.dimensions = 64\nhdc.epochs = 1\nrun.chips = 1\n");
    folder.write("job.toml", "include = 'base.toml'\ndata.train = 'data.csv'\nsearch.trials = 2\n");
    expect_done({"train", "job.toml", "--model", "model.npz"});
  }
  ~Outputs() override { fs::current_path(start_); }

  static std::map<fs::path, std::string> snapshot() {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(".")) {
      files[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
    }
    return files;
  }

  static void expect_done(const Words& command) {
    EXPECT_EQ(command_line(command).errors, "") << testing::PrintToString(command);
  }

  /// No stage of work may have begun, and no file or folder may have changed.
  static void expect_refused(const Words& command, const std::string& cause) {
    SCOPED_TRACE(testing::PrintToString(command));
    const auto before = snapshot();
    std::ostringstream out;
    std::ostringstream terminal;
    EXPECT_EQ(run_cli(command, out, terminal, true), 2);
    EXPECT_THAT(terminal.str(), testing::HasSubstr(cause));
    EXPECT_THAT(terminal.str(), testing::Not(testing::HasSubstr("% ")));
    EXPECT_TRUE(snapshot() == before);
  }

  /// Makes a config as version 0.1.0 wrote it: without a stamp, and as the report quotes it.
  void unstamp(const std::string& name) const {
    const std::string page = read_file("out/report.html");
    const std::string_view key = "\"config\": ";
    const std::size_t start = page.find(key) + key.size();
    const std::string quoted = page.substr(start, page.find("\\n\"", start) + 3 - start);
    folder.write(name, boost::json::parse(quoted).as_string().c_str());
  }

  const ScratchFolder folder;
  const Words sweep{"sweep", "job.toml", "--over", "adc.bits=6,8", "--out", "out"};
  const Words search{"search", "job.toml", "--out", "out"};
  const Words inject{"inject", "job.toml", "--injections=50", "--goal=1", "--out", "out"};
  const Words compare{"compare", "job.toml", "--against", "adc.bits=4", "--out", "out"};
  const Words run{"run", "job.toml", "--out", "out"};
  const Words arrays{"export", "--model", "model.npz", "--out", "out"};
  const Words images = arrays + Words{"job.toml", "--format=readmemh"};

 private:
  fs::path start_ = fs::current_path();
};

TEST_F(Outputs, AnInputIsKnownUnderEverySpellingOfItsPath) {
  fs::create_directories("deep/er");
  fs::create_symlink("data.csv", "soft");
  fs::create_hard_link("data.csv", "hard");
  fs::create_directory_symlink("deep/er", "door");
  for (const std::string& path :
       Words{"data.csv", "./data.csv", folder.path("data.csv"), "soft", "hard", "deep/../data.csv",
             "door/../../data.csv", "new/../data.csv", "new/../door/../../soft"}) {
    expect_refused({"train", "job.toml", "--model", path}, "which is read as data.train");
  }
  expect_refused({"train", "--set", "data.train=soft", "--model", "data.csv"}, "data.train");
}

TEST_F(Outputs, NoCommandReplacesAnyKindOfInput) {
  folder.write("other.csv", "1");
  for (const std::string key :
       {"data.test", "data.train_labels", "data.test_labels", "hdc.model"}) {
    expect_refused({"train", "job.toml", "--set", key + "=other.csv", "--model", "other.csv"}, key);
  }
  expect_refused({"train", "job.toml", "--model", "job.toml"}, "a config");
  expect_refused({"train", "job.toml", "--model", "base.toml"}, "a config");
  expect_refused({"fit", "data.csv", "--out", "data.csv"}, "the measurements");
  expect_refused({"fit", "data.csv", "job.toml", "--out", "base.toml"}, "a config");
  expect_refused({"import", "model.npz", "--model", "model.npz"}, "the arrays");
  for (const Words& command : {run, search, inject, inject + Words{"--replay=0"}}) {
    expect_refused(command + Words{"--set", "run.vcd=data.csv"}, "data.train");
  }
  expect_refused(run + Words{"--set", "run.vcd=out/result.json"}, "run.vcd names");

  expect_done(arrays);
  expect_refused({"import", "out", "--model", "out/weights.npy"}, "the arrays");
  expect_done({"import", "out", "--model", "out/model.npz"});
  fs::copy_file("model.npz", "out/base.npy", fs::copy_options::overwrite_existing);
  expect_refused({"export", "--model", "out/base.npy", "--out", "out"}, "read as --model");
}

TEST_F(Outputs, EvenItsOwnFileIsNotReplacedWhileItIsAnInput) {
  expect_done(run);
  expect_refused(run + Words{"--set", "data.train=out/predictions.csv"}, "data.train");
  expect_done(search);
  expect_refused({"search", "out/best.toml", "--out", "out"}, "a config");
  expect_done(sweep);
  expect_refused(sweep + Words{"--over", "data.train=data.csv,out/results.csv"}, "data.train");
}

TEST_F(Outputs, NothingIsWrittenIntoAFolderOfSamples) {
  folder.write("texts/a/one.txt", "one");
  folder.write("far/two.txt", "two");
  fs::create_directory_symlink("../far", "texts/b");
  fs::create_hard_link("texts/a/one.txt", "hard");
  for (const char* path : {"texts/a/one.txt", "texts/new/m.npz", "far/two.txt", "far/m", "hard"}) {
    expect_refused({"train", "--set", "data.train=texts", "--model", path}, "part of the folder");
  }
  expect_refused({"run", "--set", "data.train=texts/", "--out", "texts"}, "part of the folder");
}

TEST_F(Outputs, EveryFileOfAFolderIsReplacedIfItIsOursAndOnlyThen) {
  for (const Words& command :
       {run, sweep, compare, search, inject, inject + Words{"--replay=0"}, arrays, images}) {
    expect_done(command);
    expect_done(command);
    Words names;
    for (const fs::directory_entry& entry : fs::directory_iterator("out")) {
      if (entry.is_regular_file()) names.push_back(entry.path());
    }
    ASSERT_THAT(names, testing::Not(testing::IsEmpty()));
    for (const std::string& name : names) {
      fs::remove_all("out");
      folder.write(name, "[adc]\nbits = 6\n");
      expect_refused(command, name + ": a file of that name is there, and hdxbar did not write it");
    }
    fs::remove_all("out");
  }
}

TEST_F(Outputs, CommandsCanShareAFolderWithEachOtherAndWithTheUser) {
  folder.write("out/notes.txt", "mine");
  folder.write("out/result.json", "");  // As a shell's > leaves it.
  for (int round = 0; round < 2; ++round) {
    for (const Words& command : {run, sweep, compare, search, inject, arrays, images})
      expect_done(command);
  }
  EXPECT_EQ(read_file("out/notes.txt"), "mine");
}

TEST_F(Outputs, AnEditedConfigIsTheUsers) {
  expect_done(search);
  folder.write("out/best.toml", read_file("out/best.toml") + "\n[sense]\nnoise = \"1%\"\n");
  expect_refused(search, "hdxbar did not write it");
  const std::string edited = read_file("out/best.toml");
  folder.write("out/best.toml", edited.substr(edited.find('\n') + 1));
  expect_refused(search, "hdxbar did not write it");
}

TEST_F(Outputs, TheConfigsOfVersionOneAreKnownWithoutAStamp) {
  for (const auto& [command, name] : {std::pair{sweep, "out/settings.toml"},
                                      {inject, "out/settings.toml"},
                                      {search, "out/best.toml"}}) {
    expect_done(command);
    unstamp(name);
    expect_done(command + Words{"--set", "device.age=1d"});
    // A sweep that was stopped has removed its report.
    unstamp(name);
    fs::remove("out/report.html");
    expect_done(command);
  }
}

TEST_F(Outputs, AJobGoesOnFromItsOwnSettingsFileAndLeavesItAlone) {
  expect_done(sweep);
  const std::string table = read_file("out/results.csv");
  const std::string config = read_file("out/settings.toml") + "# A remark.\n";
  folder.write("out/settings.toml", config);
  fs::remove(fs::directory_iterator("out/points")->path());
  const Words again{"sweep", "out/../out/settings.toml", "--out", "out"};
  EXPECT_THAT(command_line(again + Words{"--set", "run.threads=1"}).out,
              testing::HasSubstr("Ran 1 of 2"));
  EXPECT_EQ(read_file("out/results.csv"), table);
  EXPECT_EQ(read_file("out/settings.toml"), config);
  // The file would no longer describe the table beside it.
  expect_refused(again + Words{"--over", "adc.bits=4"}, "a config");

  folder.write("out/settings.toml", "include = '../job.toml'\n");
  expect_done({"inject", "out/settings.toml", "--injections=50", "--out", "out"});
  EXPECT_EQ(read_file("out/settings.toml"), "include = '../job.toml'\n");
}

TEST_F(Outputs, AnExportOfAnotherEncoderTakesTheEarlierArraysAway) {
  expect_done({"train", "job.toml", "--set", "hdc.encoder=id-level", "--model", "levels.npz"});
  expect_done(arrays);
  folder.write("out/mine.npy", "mine");
  expect_done({"export", "--model", "levels.npz", "--out", "out"});
  EXPECT_FALSE(fs::exists("out/base.npy"));
  expect_done(arrays);
  EXPECT_EQ(read_file("out/mine.npy"), "mine");
}

TEST_F(Outputs, AFileThatTheUserNamesMayBeReplacedOrBeAPipe) {
  expect_done({"train", "job.toml", "--model", "model.npz"});
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
  expect_done({"train", "job.toml", "--model", "pipe"});
  std::string bytes(fs::file_size("model.npz"), ' ');
  EXPECT_EQ(read(reader, bytes.data(), bytes.size()), std::ssize(bytes));
  EXPECT_EQ(bytes, read_file("model.npz"));
  close(reader);
}

}  // namespace
}  // namespace hdxbar
