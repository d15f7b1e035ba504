// What a chip that learns is taught, and what it keeps. This header is free of SystemC.
#pragma once

#include <cstddef>
#include <vector>

#include "hdc/training/online.hpp"
#include "models/array/mapping.hpp"

namespace hdxbar {

/// Comes with a sample that the chip is to learn from.
struct Lesson {
  Label label = 0;
  bool writes = false;  ///< Whether the chip then writes the vectors that have changed.
  double time_s = 0;    ///< The chip's age.
};

/// One chip's own. It outlasts a simulation, so that a later one can go on from it.
struct LearningState {
  OnlineLearner learner;
  std::vector<WriteMark> marks = {};  ///< For each class.
  std::size_t occasions = 0;

  /// The stored vectors that have been written on an occasion after `since`.
  std::vector<ColumnValues> written_since(std::size_t since) const {
    std::vector<ColumnValues> columns;
    for (std::size_t k = 0; k < marks.size(); ++k) {
      if (marks[k].occasion > since)
        columns.push_back({k, learner.stored().weights.row(k), marks[k]});
    }
    return columns;
  }
};

}  // namespace hdxbar
