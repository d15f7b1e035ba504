#include "workloads/held.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hdc/error.hpp"
#include "workloads/recordings.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/grid_records.hpp"

namespace hdxbar {
namespace {

class HeldGrid final : public Grid {
 public:
  explicit HeldGrid(const HeldSamples& samples) : numbers_(samples.numbers) {
    source = samples.source;
    rows = numbers_.shape.at(0);
    columns = numbers_.shape.at(1);
    names = samples.names;
    is_typed = true;
    categorical = samples.categorical;
    words_.resize(columns);
    for (const auto& [column, words] : samples.words) words_.at(column) = &words;
  }

  std::optional<double> number(std::size_t row, std::size_t column) const override {
    if (words_[column] == nullptr) return numbers_.number(row * columns + column);
    return (*words_[column])[row].empty() ? std::optional<double>(NAN) : std::nullopt;
  }
  std::string word(std::size_t row, std::size_t column) const override {
    if (words_[column] != nullptr) return (*words_[column])[row];
    return canonical_word(fmt::format("{}", numbers_.number(row * columns + column)));
  }

 private:
  const Array& numbers_;
  std::vector<const std::vector<std::string>*> words_;
};

}  // namespace

Records held_records(const HeldSamples& samples, const Request& request) {
  Records records{.source = samples.source, .texts = samples.texts};
  if (samples.texts.empty()) {
    records = samples.numbers.shape.size() == 2
                  ? grid_records(HeldGrid(samples), request.with(LabelUse::elsewhere))
                  : recording_records(samples.numbers, samples.source, request);
  }
  require(samples.labels.empty() || samples.labels.size() == records.size(),
          fmt::format("{} has {} samples, but {} labels", samples.source, records.size(),
                      samples.labels.size()));
  records.labels = samples.labels;
  return records;
}

Contents held_contents(const HeldData& data, const Request& request) {
  Contents contents{held_records(data.train, request)};
  if (data.test) {
    const Schema schema = schema_for_test(contents.records, request);
    contents.test = held_records(*data.test, {request.options, &schema});
  }
  return contents;
}

}  // namespace hdxbar
