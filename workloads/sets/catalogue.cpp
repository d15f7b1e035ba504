#include "workloads/sets/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "hdc/error.hpp"
#include "workloads/text.hpp"

namespace hdxbar {

namespace fs = std::filesystem;

std::span<const NamedSet> named_sets() {
  static const std::vector<NamedSet> sets{
      {.name = "letter",
       .summary = "26 printed capitals, 16 features",
       .credit = "Slate 1991, CC BY 4.0",
       .shape = {16'000, 4'000, 16, 26},
       .read = read_letter},
      {.name = "plant",
       .summary = "100 species of leaf, 64 margin features",
       .credit = "Cope, Beghin, Remagnino and Barman; Mallah et al. 2013",
       .folder = "plant",
       .files = "data_Mar_64.txt",
       .origin = "https://archive.ics.uci.edu/static/public/241",
       .download = "one+hundred+plant+species+leaves+data+set.zip",
       .shape = {1'200, 400, 64, 100},
       .read = read_plant},
      {.name = "isolet",
       .summary = "26 spoken letters, 617 features",
       .credit = "Cole and Fanty",
       .folder = "isolet",
       .files = "isolet1+2+3+4.data and isolet5.data",
       .origin = "https://archive.ics.uci.edu/static/public/54",
       .download = "isolet.zip",
       .shape = {6'238, 1'559, 617, 26},
       .read = read_isolet},
      {.name = "languages",
       .summary = "sentences in 21 European languages",
       .credit = "Rahimi, Kanerva and Rabaey 2016; Leipzig Corpora; Europarl",
       .folder = "languages",
       .files = "training_texts and testing_texts",
       .origin = "https://github.com/abbas-rahimi/HDC-Language-Recognition",
       .download = "archive/HEAD.zip",
       .shape = {.test = 21'000},
       .read = read_languages},
      {.name = "news",
       .summary = "Reuters articles on 8 topics (R8)",
       .credit = "Reuters and Lewis; Cardoso-Cachopo",
       .folder = "r8",
       .files = "r8-train-all-terms.txt and r8-test-all-terms.txt",
       .origin = "https://ana.cachopo.org/datasets-for-single-label-text-categorization",
       .shape = {.train = 5'485, .test = 2'189, .classes = 8},
       .read = read_news},
      {.name = "emg",
       .summary = "5 hand gestures on 4 channels, subject 5",
       .credit = "Rahimi, Benatti, Kanerva, Benini and Rabaey 2016",
       .folder = "emg",
       .files = "dataset.mat or subject5.csv",
       .origin = "https://github.com/abbas-rahimi/HDC-EMG",
       .download = "raw/HEAD/dataset.mat",
       .shape = {24'532, 73'598, 4, 5},
       .read = read_emg},
      {.name = "mnist-mix",
       .summary = "handwritten digits in up to 10 scripts, 28 x 28",
       .credit = "Jiang 2020; CMATERdb",
       .folder = "mnist-mix",
       .files = "MNIST_MIX_train_test.npz, or one or more SCRIPT_train_test.npz,",
       .origin = "the links at https://github.com/jwwthu/MNIST-MIX",
       .shape = {.features = 784},
       .read = read_mnist_mix},
      {.name = "fashion-mnist",
       .summary = "10 kinds of clothing, 28 x 28",
       .credit = "Xiao, Rasul and Vollgraf 2017",
       .folder = "fashion-mnist",
       .files = "its four IDX files",
       .origin = "Debian's package dataset-fashion-mnist",
       .system_folder = "/usr/share/datasets/fashion-mnist",
       .shape = {60'000, 10'000, 784, 10},
       .read = read_fashion_mnist},
      {.name = "audioset",
       .summary = "sound events, as prepared for CascadeHD",
       .credit = "Gemmeke et al. 2017",
       .folder = "audioset",
       .files = "*train.choir_dat and *test.choir_dat",
       .origin = "the links in the HDZoo repository",
       .read = read_choir_pair},
      {.name = "extrasensory",
       .summary = "activities from phone sensors, as prepared for CascadeHD",
       .credit = "Vaizman, Ellis and Lanckriet 2017",
       .folder = "extrasensory",
       .files = "*train.choir_dat and *test.choir_dat",
       .origin = "the links in the HDZoo repository",
       .read = read_choir_pair},
      {.name = "synthetic",
       .summary = "any number of classes in nested families",
       .credit = "drawn from the seed",
       .read = make_synthetic},
  };
  return sets;
}

const NamedSet& find_set(std::string_view name) {
  std::vector<std::string_view> names;
  for (const NamedSet& set : named_sets()) {
    if (set.name == lower_case(name)) return set;
    names.push_back(set.name);
  }
  throw InputError(
      fmt::format("there is no data set {}; there are {}", shown(name), fmt::join(names, ", ")));
}

std::optional<fs::path> locate_set(const NamedSet& set) {
  if (set.folder.empty()) return std::nullopt;
  const char* const root = std::getenv("HDXBAR_DATA");
  for (const fs::path& folder : {root == nullptr ? fs::path() : fs::path(root) / set.folder,
                                 cache_folder() / set.folder, fs::path(set.system_folder)}) {
    std::error_code absent;
    if (fs::directory_iterator(folder, absent) != fs::directory_iterator()) return folder;
  }
  return std::nullopt;
}

std::string how_to_get(const NamedSet& set) {
  const char* const root = std::getenv("HDXBAR_DATA");
  const std::string get = fmt::format("run 'hdxbar data get {}', or ", set.name);
  return fmt::format("{}put {} from {} into {}/{} or {}", set.download.empty() ? "" : get,
                     set.files, set.origin, root == nullptr ? "$HDXBAR_DATA" : root, set.folder,
                     (cache_folder() / set.folder).string());
}

Contents read_set_files(const NamedSet& set, const SetFiles& files, const Request& request,
                        std::uint64_t seed) {
  Contents contents = set.read(files, request, seed);
  check_published_shape(contents, set.shape, set.name);
  return contents;
}

Contents read_set(const NamedSet& set, const Request& request, std::uint64_t seed) {
  const DataOptions own{.afrikaans = request.options.afrikaans,
                        .synthetic = request.options.synthetic};
  const SetFiles files(locate_set(set).value_or(""), how_to_get(set));
  return read_set_files(set, files, {own, request.schema}, seed);
}

}  // namespace hdxbar
