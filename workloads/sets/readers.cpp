#include "workloads/sets/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hdc/embedded_file.hpp"
#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/schema.hpp"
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
  Records all{.source = parts.front().source, .label_column = parts.front().label_column};
  for (const Records& part : parts) {
    all.labels.insert(all.labels.end(), part.labels.begin(), part.labels.end());
  }
  const std::size_t features = parts.front().numbers.columns();
  check_shape(all.labels.size(), features, all.source);
  all.numbers = {all.labels.size(), features};
  auto next = all.numbers.values().begin();
  for (const Records& part : parts) {
    if (part.numbers.columns() != features) {
      throw InputError(fmt::format("{} has {} features, but {} has {}", part.source,
                                   part.numbers.columns(), all.source, features));
    }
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
  const auto open = [&](std::string_view folder) {
    Source source = files.open(folder);
    // The test folder also has lists of file names. Afrikaans has no test sentences.
    std::erase_if(source.members, [&](const Member& file) {
      return !file.name.ends_with(".txt") || (!afrikaans && file.name.ends_with("afr.txt"));
    });
    return source;
  };
  Contents contents = read_pair([&] { return open("training_texts"); },
                                [&] { return open("testing_texts"); }, request);
  // The test files are named by ISO 639-1, and the training files by ISO 639-3.
  static const std::map<std::string, std::string> codes{
      {"bg", "bul"}, {"cs", "ces"}, {"da", "dan"}, {"de", "deu"}, {"el", "ell"}, {"en", "eng"},
      {"es", "spa"}, {"et", "est"}, {"fi", "fin"}, {"fr", "fra"}, {"hu", "hun"}, {"it", "ita"},
      {"lt", "lit"}, {"lv", "lav"}, {"nl", "nld"}, {"pl", "pol"}, {"pt", "por"}, {"ro", "ron"},
      {"sk", "slk"}, {"sl", "slv"}, {"sv", "swe"}};
  for (std::string& label : contents.test->labels) {
    if (codes.contains(label)) label = codes.at(label);
  }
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
  std::vector<Records> train;
  std::vector<Records> test;
  std::string scripts;
  for (Source& source : files.open_all(ending)) {
    const std::string name = source.name;
    std::string script = std::filesystem::path(name).filename();
    script.resize(script.rfind(ending));
    Contents contents = read_source(std::move(source), request);
    if (!contents.test) throw InputError(name + " lacks X_train, y_train, X_test or y_test");
    // Every script numbers its digits from 0 to 9.
    for (Records* part : {&contents.records, &*contents.test}) {
      for (std::string& label : part->labels) label = fmt::format("{} {}", script, label);
    }
    train.push_back(std::move(contents.records));
    test.push_back(std::move(*contents.test));
    scripts += " " + script;
  }
  Contents contents{stacked(train), stacked(test)};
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
