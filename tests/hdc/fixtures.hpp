// Small learning problems of each kind, drawn from a seed.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "hdc/algebra/packed.hpp"
#include "hdc/model.hpp"
#include "hdc/random.hpp"

namespace hdxbar {

inline BitMatrix random_bits(std::size_t rows, std::size_t dimensions, std::uint64_t seed) {
  BitMatrix bits(rows, dimensions);
  for (std::size_t row = 0; row < rows; ++row) {
    draw_bits(RandomStream(seed).fork(row), dimensions, bits.row(row));
  }
  return bits;
}

/// Uniform between -size and size.
inline std::vector<float> random_floats(std::size_t count, std::uint64_t seed, float size) {
  std::vector<float> values(count);
  RandomStream(seed).uniforms(0, values);
  for (float& value : values) value = (2 * value - 1) * size;
  return values;
}

/// Rows written as strings of '0' and '1', first dimension first.
inline BitMatrix bits_of(const std::vector<std::string>& rows) {
  BitMatrix bits(rows.size(), rows[0].size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t d = 0; d < rows[row].size(); ++d) {
      set_bit(bits.row(row), d, rows[row][d] == '1');
    }
  }
  return bits;
}

inline Matrix<float> matrix_of(const std::vector<std::vector<float>>& rows) {
  Matrix<float> matrix(rows.size(), rows[0].size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::copy(rows[row].begin(), rows[row].end(), matrix.row(row).begin());
  }
  return matrix;
}

struct Problem {
  Schema schema;
  Samples train;
  Samples test;

  Model fit(const ModelOptions& options, std::uint64_t seed = 1) const {
    return train_model(schema, train, options, seed);
  }
  double accuracy(const Model& model) const {
    return agreement(predict(model, test).labels, test.labels);
  }
};

/// Normal clouds around normal centres. A signal repeats its centre at each of 3 steps, and a text
/// has 60 letters, a third of them from a word that only its class uses.
inline Problem make_problem(SampleKind kind, std::size_t classes, std::size_t per_class,
                            float noise = 0.4F) {
  constexpr std::size_t channels = 12;
  Problem problem{{.kind = kind, .window = kind == SampleKind::signal ? 3U : 1U}};
  for (std::size_t k = 0; k < classes; ++k) problem.schema.classes.push_back(std::to_string(k));
  if (kind != SampleKind::text) problem.schema.columns.resize(channels);
  const auto letters = [](const RandomStream& random, std::size_t count) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) text += static_cast<char>('a' + random.below(i, 26));
    return text;
  };
  for (Samples* samples : {&problem.train, &problem.test}) {
    const RandomStream random(samples == &problem.train ? 11 : 12);
    if (kind != SampleKind::text) {
      samples->features = {classes * per_class, channels * problem.schema.window};
    }
    for (std::size_t i = 0; i < classes * per_class; ++i) {
      samples->labels.push_back(static_cast<Label>(i % classes));
      const RandomStream own = RandomStream(13).fork(i % classes);
      if (kind == SampleKind::text) {
        samples->texts.push_back(letters(own, 20) + letters(random.fork(i), 40));
        continue;
      }
      std::vector<float> centre(channels);
      own.normals(0, centre);
      const std::span<float> row = samples->features.row(i);
      random.normals(i, row);
      for (std::size_t f = 0; f < row.size(); ++f) row[f] = centre[f % channels] + noise * row[f];
    }
  }
  return problem;
}

}  // namespace hdxbar
