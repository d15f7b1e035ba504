#include "workloads/sets/shape.hpp"

#include <fmt/format.h>

#include <array>
#include <set>
#include <tuple>

#include "hdc/error.hpp"

namespace hdxbar {

void check_published_shape(const Contents& contents, const SetShape& shape, std::string_view name) {
  const auto& [records, test, split] = contents;
  const std::set<std::string_view> classes(records.labels.begin(), records.labels.end());
  const std::array<std::tuple<std::size_t, std::size_t, std::string_view>, 4> counts{{
      {test ? records.size() : split->kept.size(), shape.train, "training samples"},
      {test ? test->size() : split->held_out.size(), shape.test, "test samples"},
      {records.numbers.columns(), shape.features, "features"},
      {classes.size(), shape.classes, "classes"},
  }};
  for (const auto& [found, due, what] : counts) {
    require(due == 0 || found == due,
            fmt::format("{}: this copy of {} has {} {}, but the published set has {}; get the "
                        "set again, or give a part of it as data.train",
                        records.source, name, found, what, due));
  }
}

}  // namespace hdxbar
