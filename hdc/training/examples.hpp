// Encoded samples, with what a set of vectors should make of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/random.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

struct Examples {
  const BitMatrix* queries = nullptr;  ///< Must outlive the examples.
  std::vector<std::uint32_t> rows;     ///< Of `queries`.
  std::vector<Label> targets;          ///< For each row, the vector that should win.
  std::size_t outputs = 0;             ///< The number of vectors.

  std::size_t size() const { return rows.size(); }
  std::size_t dimensions() const { return queries->dimensions(); }
};

/// Every row of `queries`.
Examples all_examples(const BitMatrix& queries, std::span<const Label> labels, std::size_t classes);

/// The examples at `indices`.
Examples select(const Examples& examples, std::span<const std::size_t> indices);

/// With each target t replaced by output_of[t], and without those for which that is negative.
Examples retarget(const Examples& examples, std::span<const Label> output_of, std::size_t outputs);

/// For each output, the sum of its queries, in which bits are +-1: single-pass training.
Matrix<float> sum_by_target(const Examples& examples);

/// Examples to learn from, and others on which to judge what was learnt.
struct Validation {
  Examples train;
  BitMatrix queries;
  std::vector<Label> labels;
};

Validation hold_out(const Examples& examples, const Split& split);

/// A stratified split. Neighbouring windows of a signal are nearly copies of each other, so for
/// those it holds out one unbroken stretch of each class.
Split validation_split(std::span<const Label> labels, SampleKind kind, double share,
                       const RandomStream& random);

}  // namespace hdxbar
