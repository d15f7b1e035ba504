#include <arpa/inet.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <optional>
#include <sstream>
#include <thread>

#include "hdc/io/npy.hpp"
#include "sim/cli/cli.hpp"
#include "tests/support/files.hpp"
#include "workloads/dataset.hpp"
#include "workloads/sets/download.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Sets an environment variable for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* earlier = std::getenv(name)) earlier_ = earlier;
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { earlier_ ? setenv(name_, earlier_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> earlier_;
};

/// Gives one answer to one request, on a free port of the loopback interface.
class Server {
 public:
  explicit Server(std::string answer) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (socket_ < 0 || bind(socket_, generic, size) != 0 || listen(socket_, 1) != 0 ||
        getsockname(socket_, generic, &size) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    url = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::thread([this, answer = std::move(answer)] {
      const int client = accept(socket_, nullptr, nullptr);
      if (client < 0) return;
      std::array<char, 4096> request{};
      recv(client, request.data(), request.size(), 0);
      send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
      close(client);
    });
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url;

 private:
  int socket_;
  std::thread thread_;
};

/// A file in the form of PLANT's: 16 leaves of each species, whose features all give their number.
std::string leaves(int species) {
  std::string text;
  for (int row = 0; row < 16 * species; ++row) {
    text += fmt::format("Species {}", row / 16);
    for (int i = 0; i < 64; ++i) text += fmt::format(",{}", row % 16);
    text += "\r\n";
  }
  return text;
}

std::string zipped_answer(const std::string& file) {
  const std::string zip =
      zip_bytes(std::vector<Member>{{"leaves/data_Mar_64.txt", file}, {"other", "x"}});
  return fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", zip.size(), zip);
}

class SetFolders : public testing::Test {
 protected:
  static std::string download(const std::string& answer) {
    try {
      return download_set(find_set("plant"), Server(answer).url);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  ScratchFolder folder;
  Variable data{"HDXBAR_DATA", folder.path("data")};
  Variable cache{"XDG_CACHE_HOME", folder.path("cache")};
  Variable direct{"no_proxy", "127.0.0.1"};
};

TEST_F(SetFolders, AMissingSetSaysWhereToPutIt) {
  EXPECT_THAT(refusal([] { load_dataset({.set = "isolet"}, 1); }),
              AllOf(HasSubstr("hdxbar data get isolet"), HasSubstr(folder.path("data/isolet"))));
  EXPECT_THAT(refusal([] { download_set(find_set("audioset")); }),
              AllOf(HasSubstr("train.choir_dat"), HasSubstr(folder.path("data/audioset"))));
}

TEST_F(SetFolders, ADownloadedSetIsFoundInTheCacheAndSplitByItsOwnRule) {
  EXPECT_EQ(download(zipped_answer(leaves(100))), folder.path("cache/hdxbar/plant"));
  const Dataset plant = load_dataset({.set = "plant"}, 1);
  EXPECT_EQ(std::ranges::max(plant.train.features.values()), 11);
  EXPECT_EQ(std::ranges::min(plant.test.features.values()), 12);
}

TEST_F(SetFolders, AFailedCutOrWrongDownloadLeavesNothing) {
  const std::string whole = zipped_answer(leaves(100));
  EXPECT_THAT(download("HTTP/1.1 404 Not Found\r\n\r\n"), HasSubstr("404"));
  EXPECT_THAT(download(whole.substr(0, whole.size() / 2)), HasSubstr("cannot download"));
  EXPECT_THAT(download("HTTP/1.1 200 OK\r\n\r\n<html>"), HasSubstr("cannot find data_Mar_64.txt"));
  EXPECT_THAT(download(zipped_answer(leaves(99))), HasSubstr("1188 training samples"));
  EXPECT_EQ(locate_set(find_set("plant")), std::nullopt);
}

TEST_F(SetFolders, TheDataCommandGetsASetAndThenListsIt) {
  std::ostringstream out;
  EXPECT_EQ(run_cli({"data", "list"}, out, out, false), 0);
  EXPECT_THAT(out.str(), HasSubstr("missing: run 'hdxbar data get plant'"));
  const Server server(zipped_answer(leaves(100)));
  EXPECT_EQ(run_cli({"data", "get", "plant", "--from", server.url}, out, out, false), 0);
  out.str("");
  EXPECT_EQ(run_cli({"data", "list"}, out, out, false), 0);
  EXPECT_THAT(out.str(), HasSubstr(" in " + folder.path("cache/hdxbar/plant")));
  EXPECT_EQ(run_cli({"data", "get"}, out, out, false), 2);
}

TEST_F(SetFolders, ACopyThatDiffersFromThePublishedSetIsRefusedWhereverItLies) {
  folder.write("data/plant/data_Mar_64.txt", leaves(2));
  EXPECT_THAT(refusal([] { load_dataset({.set = "plant"}, 1); }),
              HasSubstr("the published set has 1200"));
  folder.write("data/plant/data_Mar_64.txt", leaves(50) + leaves(50));
  EXPECT_THAT(refusal([] { load_dataset({.set = "plant"}, 1); }),
              HasSubstr("has 50 classes, but the published set has 100"));
}

/// A file in the form of MNIST-MIX's, with blank images and labels that count round.
std::string digits_file(std::size_t train, std::size_t test, std::size_t classes) {
  NamedArrays arrays;
  for (const auto& [part, count] : {std::pair{"train", train}, {"test", test}}) {
    std::vector<std::uint8_t> labels(count);
    for (std::size_t i = 0; i < count; ++i) labels[i] = i % classes;
    arrays[fmt::format("X_{}", part)] = {{count, 28, 28}, std::vector<std::uint8_t>(count * 784)};
    arrays[fmt::format("y_{}", part)] = {{count}, labels};
  }
  return npz_bytes(arrays);
}

TEST_F(SetFolders, EachScriptOfMnistMixHasItsOwnTenClasses) {
  folder.write("data/mnist-mix/Urdu_train_test.npz", digits_file(10, 1, 10));
  folder.write("data/mnist-mix/Tibetan_train_test.npz", digits_file(10, 2, 10));
  const Dataset mix = load_dataset({.set = "mnist-mix"}, 1);
  EXPECT_THAT(mix.schema.classes, AllOf(testing::SizeIs(20), Contains("Urdu 9")));
  EXPECT_THAT(mix.test.labels, ElementsAre(0, 1, 10));
  folder.write("data/mnist-mix/Urdu_train_test.npz", digits_file(10, 1, 9));
  EXPECT_THAT(refusal([] { load_dataset({.set = "mnist-mix"}, 1); }), HasSubstr("has 9 classes"));
}

TEST_F(SetFolders, TheCombinedFileOfMnistMixIsTheWholeSetAndNoScript) {
  EXPECT_THAT(refusal([] { download_set(find_set("mnist-mix"), Server("").url); }),
              AllOf(HasSubstr("no direct download"), HasSubstr("MNIST_MIX_train_test.npz")));
  folder.write("data/mnist-mix/Urdu_train_test.npz", digits_file(10, 1, 10));
  folder.write("data/mnist-mix/MNIST_MIX_train_test.npz", digits_file(10, 1, 10));
  EXPECT_THAT(refusal([] { load_dataset({.set = "mnist-mix"}, 1); }),
              HasSubstr("the published set has 494610"));
}

TEST_F(SetFolders, OnlyThe22LanguagesOfTheSetAreReadFromTheirRepositorysZip) {
  std::vector<Member> files{{"repo/README.md", "about"}, {"repo/testing_texts/list.bk", "sv_0"}};
  for (int i = 0; i < 21'000; ++i) {
    files.push_back({fmt::format("repo/testing_texts/sv_{}_p.txt", i), "hej"});
  }
  for (const std::string_view name : split_words(
           "afrikaans english eng_original hamlet_english_processed nob unknown1 afr bul "
           "ces dan deu ell eng est fin fra hun ita lav lit nld pol por ron slk spa swe slv",
           " ")) {
    files.push_back({fmt::format("repo/training_texts/{}.txt", name), std::string(name)});
  }
  folder.write("data/languages/HEAD.zip", zip_bytes(files));
  const Dataset languages = load_dataset({.set = "languages"}, 1);
  EXPECT_EQ(languages.schema.classes.size(), 21U);
  EXPECT_EQ(languages.train.texts, languages.schema.classes);
  EXPECT_EQ(languages.schema.classes[languages.test.labels[0]], "swe");
  EXPECT_EQ(load_dataset({.set = "languages", .afrikaans = true}, 1).train.size(), 22U);
  files.pop_back();
  folder.write("data/languages/HEAD.zip", zip_bytes(files));
  EXPECT_THAT(refusal([] { load_dataset({.set = "languages"}, 1); }),
              HasSubstr("the published set has 21"));
}

}  // namespace
}  // namespace hdxbar
