// Wild values: the few that lie far beyond all others of their column, such as a code of -9999.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "hdc/samples.hpp"

namespace hdxbar {

/// The values of a column are held between these two before they set a scale or are encoded.
struct Fence {
  static constexpr float far = 1e30F;  ///< The greatest number that a model file holds.

  float low = -far;
  float high = far;

  bool is_open() const { return *this == Fence(); }
  float hold(float value) const { return std::min(std::max(value, low), high); }
  bool operator==(const Fence&) const = default;
};

/// A fence for each of the `columns` that `values` has to a row. It is open on a side without wild
/// values. Otherwise it stands a little beyond the ordinary ones, so the two remain different.
///
/// Values are wild if they are more than five times as far from the median as every ordinary
/// value is. They must also be few: at most 2% of the column, or a quarter if they repeat as a code
/// does. A long tail without such a gap is not wild. Values that are not finite are passed over.
///
/// A fence makes all values beyond it alike. So they are not wild if their differences say
/// something of the `labels`, each of which stands for the same number of rows.
std::vector<Fence> find_fences(std::span<const float> values, std::size_t columns,
                               std::span<const Label> labels = {});

/// The rows that have a wild value, ascending.
std::vector<std::size_t> wild_rows(const Matrix<float>& features);
/// The same, where the fences have been found already.
std::vector<std::size_t> wild_rows(const Matrix<float>& features, std::span<const Fence> fences);

}  // namespace hdxbar
