#include "sim/settings/data_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "workloads/formats/formats.hpp"
#include "workloads/sets/catalogue.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

/// A choice that is held by its name.
Setting& named_choice(SettingTable& table, std::string_view key, std::string& field,
                      const std::vector<std::string>& names, std::string_view description) {
  Setting& setting = table.text(key, field, description);
  setting.accepts = fmt::format("one of {}", fmt::join(names, ", "));
  setting.parse = [&field, names](std::string_view text) {
    std::string name = lower_case(text);
    std::ranges::replace(name, '_', '-');
    const bool known = std::ranges::count(names, name) > 0;
    if (known) field = name;
    return known;
  };
  return setting;
}

/// Also takes the words of a flag, as TOML's true and false.
void declare_header(SettingTable& table, Header& header) {
  Setting& setting = table.choice("data.header", header, {"auto", "yes", "no"},
                                  "Whether a table's first row names its columns");
  setting.parse = [choose = setting.parse](std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "true" || word == "false") return choose(word == "true" ? "yes" : "no");
    return choose(word);
  };
}

void declare_file_settings(SettingTable& table, DataOptions& options) {
  table.path("data.test", options.test, "The test file. Without it, the training file is split");
  table.path("data.train_labels", options.train_labels,
             "A file with the training labels, if they are not in data.train");
  table.path("data.test_labels", options.test_labels,
             "A file with the test labels, if they are not beside the test samples");
  named_choice(table, "data.format", options.format, format_names(), "The format of the files");
  table.text("data.label", options.label,
             "The label's column (a name, a number from 1, first or last) or array; found unaided "
             "where that is unambiguous");
  table.text("data.features", options.features,
             "The array that holds the features, in a NumPy, MATLAB or HDF5 file");
  table.choice("data.separator", options.table.separator,
               {"auto", "tab", "semicolon", "bar", "comma", "space"},
               "What separates a table's fields");
  table.choice("data.decimal", options.table.decimal, {"auto", "point", "comma"},
               "A table's decimal mark");
  declare_header(table, options.table.header);
  table.integer("data.skip", options.table.skip, {0, 1'000'000},
                "Lines to pass over at the top of a table");
  table.act_if("data.", !is_in_memory(options), "the samples are given in memory");
  table.text("data.text", options.text,
             "The column that holds the texts, named as for data.label. Any others beside the "
             "label are left out");
  table.text("data.ignore", options.ignore,
             "Columns to leave out, by name, name* or number, with commas between");
  table.text(
      "data.categorical", options.categorical,
      "Columns to encode as categories even if they hold numbers, listed as for data.ignore");
  table.choice("data.spelling", options.spelling, {"auto", "exact", "loose"},
               "Whether labels that differ only in letter case are one class; auto joins a rare "
               "spelling to a common one, keeps two common ones apart, and otherwise asks");
  table.choice("data.unknown_labels", options.unknown_labels, {"refuse", "drop"},
               "What becomes of rows whose label is missing or never occurs in training");
  table
      .choice("data.split", options.split, {"auto", "random", "ordered"},
              "Whether the test samples of each class are drawn at random or are its last; auto "
              "draws them unless the rows are a time series")
      .acts_if(options.test.empty(), "data.test is given");
  table
      .quantity("data.test_share", options.test_share, Unit::fraction, {0.001, 0.999},
                "The share of each class that is held out for testing")
      .acts_if(options.test.empty(), "data.test is given");
}

void declare_synthetic_settings(SettingTable& table, SyntheticOptions& options) {
  table.integer("data.synthetic.classes", options.classes, {2, most_classes},
                "Classes in the synthetic set");
  table.integer("data.synthetic.features", options.features, {1, most_features},
                "Features in the synthetic set");
  table.integer("data.synthetic.samples_per_class", options.samples_per_class, {3, 1'000'000},
                "Samples of each synthetic class, of which a fifth are for testing");
  table.quantity("data.synthetic.noise", options.noise, Unit::none, {0, 100},
                 "The spread within a synthetic class; at 1, related classes overlap a little");
}

}  // namespace

void declare_settings(SettingTable& table, DataOptions& options) {
  declare_file_settings(table, options);
  const bool named = options.train.empty();
  table.act_if("data.", !named, "it describes a file, and data.train is not given");

  table.path("data.train", options.train, "The training file or folder. It replaces data.set");
  std::vector<std::string> sets;
  for (const NamedSet& set : named_sets()) sets.emplace_back(set.name);
  named_choice(table, "data.set", options.set, sets,
               "A named data set, with its own files and split")
      .acts_if(named, "data.train is given");
  table.integer("data.window", options.window, {0, 10'000},
                "Time steps in a sample of a signal; 0 if each row is a sample by itself");
  table
      .integer("data.stride", options.stride, {1, 1'000'000},
               "Rows of a signal from one time step to the next")
      .acts_if(options.window > 0, "data.window is 0");
  table
      .integer(
          "data.steps", options.steps, {0, 1'000'000},
          "Time steps that each recording is resampled to; 0 for those of the longest in training")
      .acts_if(!named, "data.train is not given")
      .acts_if(options.window == 0, "data.window is given");
  table
      .choice("data.layout", options.layout, {"auto", "steps-first", "channels-first"},
              "The order of the axes within each recording of an array. Either one makes three "
              "axes recordings; auto takes steps first")
      .acts_if(!named, "data.train is not given");
  table
      .flag("data.afrikaans", options.afrikaans,
            "Store Afrikaans, which has no test sentences, as a 22nd language")
      .acts_if(named && options.set == "languages", "the data set is not languages");
  declare_synthetic_settings(table, options.synthetic);
  table.act_if("data.synthetic.", named && options.set == "synthetic",
               "the data set is not synthetic");
}

}  // namespace hdxbar
