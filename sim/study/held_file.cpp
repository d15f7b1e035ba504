#include "sim/study/held_file.hpp"

#include <algorithm>
#include <boost/json.hpp>

#include "hdc/error.hpp"
#include "hdc/io/npy.hpp"
#include "hdc/io/outputs.hpp"
#include "workloads/held.hpp"

namespace hdxbar {
namespace {

constexpr std::string_view words_member = "hdxbar-samples.json";

boost::json::value words_of(const HeldSamples& samples) {
  using boost::json::value_from;
  return {{"names", value_from(samples.names)},
          {"words", value_from(samples.words)},
          {"categorical", value_from(samples.categorical)},
          {"texts", value_from(samples.texts)},
          {"labels", value_from(samples.labels)}};
}

HeldSamples held_part(const std::string& part, const boost::json::value& index,
                      NamedArrays& arrays) {
  const auto read = [&]<class T>(const char* name, T& field) {
    field = boost::json::value_to<T>(index.at(part).at(name));
  };
  HeldSamples samples{part, std::move(arrays.at(part))};
  std::vector<std::pair<std::size_t, std::vector<std::string>>> words;
  read("names", samples.names);
  read("words", words);
  read("categorical", samples.categorical);
  read("texts", samples.texts);
  read("labels", samples.labels);
  samples.words.insert(words.begin(), words.end());

  const std::vector<std::size_t>& shape = samples.numbers.shape;
  const std::size_t rows = samples.texts.empty() ? shape.at(0) : samples.texts.size();
  const std::size_t columns = shape.at(1);
  require(shape.size() <= 3 && samples.numbers.get_if<std::string>() == nullptr && rows > 0 &&
              samples.labels.size() == rows &&
              (samples.names.empty() || samples.names.size() == columns) &&
              std::ranges::all_of(words,
                                  [&](const auto& column) {
                                    return column.first < columns && column.second.size() == rows;
                                  }) &&
              std::ranges::all_of(samples.categorical,
                                  [&](std::size_t column) { return column < columns; }),
          "the parts of '" + part + "' do not fit each other");
  return samples;
}

}  // namespace

std::string held_file_bytes(const DataOptions& options) {
  const HeldData& data = *options.at_hand;
  boost::json::object index{{"train", words_of(data.train)}};
  std::vector<Member> members{{std::string(words_member), ""}};
  members.push_back({"train.npy", npy_bytes(data.train.numbers)});
  if (data.test) {
    index["test"] = words_of(*data.test);
    members.push_back({"test.npy", npy_bytes(data.test->numbers)});
  }
  members.front().bytes = boost::json::serialize(index);
  return zip_bytes(members);
}

bool is_held_file(const std::filesystem::path& file) {
  constexpr std::size_t first_name = 30;  // Where a zip has the name of its first member.
  const std::string start = read_start(file);
  return start.starts_with("PK") && start.find(words_member) == first_name;
}

DataOptions with_held_file(DataOptions options) {
  const std::string file = options.train;
  if (is_in_memory(options) || !is_held_file(file)) return options;
  require(options.test.empty() && options.train_labels.empty() && options.test_labels.empty(),
          file +
              " holds all the samples and labels of a result, so it takes no other data file "
              "beside it");
  const std::vector<Member> members = read_archive(read_file(file), file);
  NamedArrays arrays = parse_npz(members, file);
  HeldData data;
  try {
    const boost::json::value index = boost::json::parse(members.at(0).bytes);
    data.train = held_part("train", index, arrays);
    if (index.as_object().contains("test")) data.test = held_part("test", index, arrays);
  } catch (const std::exception& error) {
    throw InputError(file + " is not as hdxbar wrote it: " + error.what());
  }
  options.train = in_memory_name;
  options.test = data.test ? in_memory_name : "";
  options.at_hand = std::make_shared<const HeldData>(std::move(data));
  return options;
}

}  // namespace hdxbar
