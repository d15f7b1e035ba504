// Which classes resemble each other, and groups of equal size that keep those together.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hdc/random.hpp"
#include "hdc/training/examples.hpp"

namespace hdxbar {

/// For each pair of classes, from -1 to 1: how their mean queries agree in the signs of their
/// departures from the mean of all classes.
Matrix<float> class_similarity(const Examples& examples);

/// Cuts `members` into `count` groups whose sizes differ by at most 1, with as much similarity
/// inside them as exchanges of two members can reach.
std::vector<std::vector<Label>> group_classes(const Matrix<float>& similarity,
                                              std::span<const Label> members, std::size_t count,
                                              const RandomStream& random);

}  // namespace hdxbar
