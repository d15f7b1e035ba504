#include "workloads/sets/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "hdc/embedded_file.hpp"
#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/schema.hpp"
#include "workloads/sets/shape.hpp"
#include "workloads/split.hpp"

namespace hdxbar {

std::span<const EmbeddedFile> embedded_sets();

namespace {

Records read_one(Source source, const Request& request, const std::string& label,
                 const std::string& features = "") {
  const DataOptions options{.label = label, .features = features};
  return read_source(std::move(source), {options, request.schema}).records;
}

Contents read_two(const SetFiles& files, std::string_view train, std::string_view test,
                  const Request& request) {
  return read_pair([&] { return files.open(train); }, [&] { return files.open(test); }, request);
}

/// The last `share` of each class is the test.
Contents split_in_order(Records records, double share) {
  Split split = ordered_split(records, share);
  return {.records = std::move(records), .split = std::move(split)};
}

/// The rows of all parts, one part after another.
Records stacked(const std::vector<Records>& parts) {
  Records all{.source = parts.front().source,
              .origins = parts.front().origins,
              .label_column = parts.front().label_column};
  for (const Records& part : parts) {
    all.labels.insert(all.labels.end(), part.labels.begin(), part.labels.end());
  }
  const std::size_t features = parts.front().numbers.columns();
  check_shape(all.labels.size(), features, all.source);
  all.numbers = {all.labels.size(), features};
  auto next = all.numbers.values().begin();
  for (const Records& part : parts) {
    require(part.numbers.columns() == features && part.origins == all.origins,
            fmt::format("{} does not hold images like those of {}", part.source, all.source));
    next = std::ranges::copy(part.numbers.values(), next).out;
  }
  return all;
}

}  // namespace

Contents read_letter(const SetFiles& /*files*/, const Request& request, std::uint64_t /*seed*/) {
  Records records =
      read_one(unpack("letter", std::string(embedded_sets().front().bytes)), request, "first");
  Split split{all_rows(0, 16'000), all_rows(16'000, records.size())};
  return {.records = std::move(records), .split = std::move(split)};
}

Contents read_plant(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  return split_in_order(read_one(files.open("data_Mar_64.txt"), request, "first"), 4.0 / 16);
}

Contents read_isolet(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  const DataOptions options{.label = "last"};
  return read_two(files, "isolet1+2+3+4.data", "isolet5.data", {options, request.schema});
}

Contents read_languages(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  const bool afrikaans = request.schema == nullptr
                             ? request.options.afrikaans
                             : std::ranges::count(request.schema->classes, "afr") > 0;
  // The test files are named by ISO 639-1, and the training files by ISO 639-3.
  static const std::map<std::string, std::string> codes{
      {"bg", "bul"}, {"cs", "ces"}, {"da", "dan"}, {"de", "deu"}, {"el", "ell"}, {"en", "eng"},
      {"es", "spa"}, {"et", "est"}, {"fi", "fin"}, {"fr", "fra"}, {"hu", "hun"}, {"it", "ita"},
      {"lt", "lit"}, {"lv", "lav"}, {"nl", "nld"}, {"pl", "pol"}, {"pt", "por"}, {"ro", "ron"},
      {"sk", "slk"}, {"sl", "slv"}, {"sv", "swe"}};
  // The publisher keeps other texts beside the 22 of the set, and lists of names beside the tests.
  std::set<std::string> training_files;
  for (const auto& [short_code, code] : codes) training_files.insert(code + ".txt");
  if (afrikaans) training_files.insert("afr.txt");
  const auto open = [&](std::string_view folder, const auto& belongs) {
    Source source = files.open(folder);
    std::erase_if(source.members, [&](const Member& file) {
      return !belongs(std::filesystem::path(file.name).filename().string());
    });
    require(!source.members.empty(), source.name + " has none of the texts of the set languages");
    return source;
  };
  const auto is_training = [&](const std::string& name) { return training_files.contains(name); };
  const auto is_test = [](const std::string& name) {
    return name.ends_with(".txt") && codes.contains(name.substr(0, name.find('_')));
  };
  Contents contents = read_pair([&] { return open("training_texts", is_training); },
                                [&] { return open("testing_texts", is_test); }, request);
  for (std::string& label : contents.test->labels) {
    if (codes.contains(label)) label = codes.at(label);
  }
  const std::size_t classes = training_files.size();
  check_published_shape(contents, {.train = classes, .classes = classes}, "languages");
  return contents;
}

Contents read_news(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  return read_two(files, "r8-train-all-terms.txt", "r8-test-all-terms.txt", request);
}

Contents read_emg(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  // The authors train on the first quarter of each gesture. Only the rest is tested here.
  return split_in_order(files.has("subject5.csv")
                            ? read_one(files.open("subject5.csv"), request, "last")
                            : read_one(files.open("dataset.mat"), request, "LABEL_5", "COMPLETE_5"),
                        0.75);
}

Contents read_mnist_mix(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  constexpr std::string_view ending = "_train_test.npz";
  const auto script_of = [&](const Source& source) {
    const std::string name = std::filesystem::path(source.name).filename();
    return name.substr(0, name.rfind(ending));
  };
  const auto read = [&](Source& source, const SetShape& shape) {
    const std::string name = source.name;
    Contents contents = read_source(std::move(source), request);
    if (!contents.test) throw InputError(name + " lacks X_train, y_train, X_test or y_test");
    check_published_shape(contents, shape, "mnist-mix");
    return contents;
  };
  std::vector<Source> sources = files.open_all(ending);
  // This file has all scripts, with labels from 0 to 99. Its sizes are those that the publisher's
  // own notebook prints.
  if (const auto all = std::ranges::find(sources, "MNIST_MIX", script_of); all != sources.end()) {
    Contents contents = read(*all, {494'610, 107'158, 784, 100});
    if (sources.size() > 1) {
      contents.records.notes.emplace_back(
          "mnist-mix is read from its combined file, so those of single scripts were left out");
    }
    return contents;
  }
  std::vector<Records> train;
  std::vector<Records> test;
  std::string scripts;
  for (Source& source : sources) {
    const std::string script = script_of(source);
    const bool from_cmaterdb = script == "Arabic" || script == "Devanagari" || script == "Telugu";
    Contents contents = read(source, from_cmaterdb ? SetShape{2'400, 600, 784, 10}
                                                   : SetShape{.features = 784, .classes = 10});
    // Every script numbers its digits from 0 to 9.
    for (Records* part : {&contents.records, &*contents.test}) {
      for (std::string& label : part->labels) label = fmt::format("{} {}", script, label);
    }
    train.push_back(std::move(contents.records));
    test.push_back(std::move(*contents.test));
    scripts += " " + script;
  }
  Contents contents{stacked(train), stacked(test)};
  check_published_shape(contents, {.classes = 10 * sources.size()}, "mnist-mix");
  contents.records.notes.push_back("mnist-mix has these scripts here:" + scripts);
  return contents;
}

Contents read_fashion_mnist(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  return read_two(files, "train-images-idx3-ubyte", "t10k-images-idx3-ubyte", request);
}

Contents read_choir_pair(const SetFiles& files, const Request& request, std::uint64_t /*seed*/) {
  return read_two(files, "train.choir_dat", "test.choir_dat", request);
}

}  // namespace hdxbar
