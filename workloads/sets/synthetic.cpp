// A problem with any number of classes. As species do, they come in families of ten, and those in
// families again, so most errors are between relatives. Classes overlap in a hidden space of 32
// causes, and each feature is a saturating mix of the causes, so features are correlated.
#include <cmath>
#include <numeric>

#include "hdc/parallel.hpp"
#include "hdc/random.hpp"
#include "workloads/sets/readers.hpp"
#include "workloads/split.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t causes = 32;
constexpr std::size_t family_size = 10;

/// Siblings lie 0.6 sqrt(2 * 32) = 4.8 apart, so under unit noise the best rule confuses a given
/// pair about once in a hundred. Each level above spreads a quarter wider.
std::vector<float> class_centre(std::size_t member, std::size_t classes,
                                const RandomStream& random) {
  std::vector<float> centre(causes);
  std::vector<float> step(causes);
  float spread = 0.6F;
  for (std::size_t size = 1; size < classes; size *= family_size, spread *= 1.25F) {
    random.fork(size).normals(member / size, step);
    for (std::size_t i = 0; i < causes; ++i) centre[i] += spread * step[i];
  }
  return centre;
}

}  // namespace

Contents make_synthetic(const SetFiles& /*files*/, const Request& request, std::uint64_t seed) {
  const SyntheticOptions& options = request.options.synthetic;
  const RandomStream random = RandomStream(seed).fork("synthetic");
  const std::size_t rows = options.classes * options.samples_per_class;
  check_shape(rows, options.features, "synthetic");
  Records records{.source = "synthetic",
                  .numbers = {rows, options.features},
                  .labels = std::vector<std::string>(rows),
                  .label_column = options.features};
  Matrix<float> mix(options.features, causes);
  for (std::size_t i = 0; i < mix.rows(); ++i) random.fork("mix").normals(i, mix.row(i));
  // A class's number says nothing about its family.
  const std::vector<std::size_t> members = random.fork("order").permutation(options.classes);
  const RandomStream noise = random.fork("noise");

  parallel_for(options.classes, [&](std::size_t label) {
    const auto centre = class_centre(members[label], options.classes, random.fork("centres"));
    std::vector<float> point(causes);
    for (std::size_t row = label; row < rows; row += options.classes) {
      noise.normals(row, point);
      for (std::size_t i = 0; i < causes; ++i) {
        point[i] = centre[i] + static_cast<float>(options.noise) * point[i];
      }
      for (std::size_t feature = 0; feature < options.features; ++feature) {
        const float sum =
            std::inner_product(point.begin(), point.end(), mix.row(feature).begin(), 0.0F);
        records.numbers(row, feature) = sum / std::sqrt(sum * sum + 8 * causes);
      }
      records.labels[row] = std::to_string(label);
    }
  });
  Split split = ordered_split(records, 0.2);
  return {.records = std::move(records), .split = std::move(split)};
}

}  // namespace hdxbar
