#include "hdc/training/learner.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/parallel.hpp"
#include "hdc/simd/dense.hpp"

namespace hdxbar {
namespace {

/// The vectors in one task, which share the unpacking of the queries.
constexpr std::size_t task_vectors = 64;

/// Each plane of each query.
std::vector<const Word*> rows_from(const BitMatrix& queries, std::span<const std::uint32_t> rows,
                                   std::size_t first_bit) {
  const std::size_t bits = queries.code().bits;
  std::vector<const Word*> pointers(rows.size() * bits);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t bit = 0; bit < bits; ++bit) {
      pointers[i * bits + bit] = &queries.plane(rows[i], bit)[first_bit / word_bits];
    }
  }
  return pointers;
}

}  // namespace

Learner::Learner(const BitMatrix& queries, const Matrix<float>& start, bool bounded,
                 std::span<const float> direction)
    : queries_(queries),
      bounded_(bounded),
      slices_(divide_up(start.columns(), max_slice)),
      weights_(start.rows(), round_up(start.columns(), slice_unit)),
      codes_(weights_.rows(), weights_.columns()),
      ones_(weights_.columns()),
      direction_(weights_.columns()),
      roundings_(slices_, start.rows()),
      moves_(start.rows()),
      slice_scores_(slices_),
      norms_(start.rows()) {
  std::fill_n(ones_.begin(), start.columns(), 1.0F);
  std::ranges::copy(direction, direction_.begin());
  for (std::size_t row = 0; row < start.rows(); ++row) {
    std::ranges::copy(start.row(row), weights_.row(row).begin());
    for (std::size_t part = 0; part < slices_; ++part) {
      float peak = 0;
      for (const float weight : weights_.row(row).subspan(slice(part).begin, slice(part).size())) {
        peak = std::max(peak, std::abs(weight));
      }
      round(part, row, peak);
    }
  }
}

Range Learner::slice(std::size_t index) const {
  const std::size_t units = weights_.columns() / slice_unit;
  return {index * units / slices_ * slice_unit, (index + 1) * units / slices_ * slice_unit};
}

void Learner::round(std::size_t part, std::size_t row, float peak) {
  const std::size_t first = slice(part).begin;
  const std::span<float> weights =
      weights_.row(row).subspan(first, std::min(slice(part).end, queries_.dimensions()) - first);
  std::int8_t* codes = &codes_(row, first);
  if (bounded_) {
    roundings_(part, row) = {1.0F / max_code, round_to_levels(weights, max_code + 1, codes)};
  } else {
    const float step = std::max(peak, 1e-30F) / max_code;
    roundings_(part, row) = {step, round_to_codes(weights, 1 / step, codes)};
  }
}

void Learner::update(std::size_t part, Range rows) {
  const Range columns = slice(part);
  const std::vector<const Word*> planes = rows_from(queries_, learning_, columns.begin);
  std::vector<std::size_t> moved;
  std::vector<RowUpdate> updates;
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    const Move& move = moves_[row];
    if (!move.any) continue;
    moved.push_back(row);
    updates.push_back({&weights_(row, columns.begin), amounts_.row(row).first(planes.size()),
                       move.step, move.first, move.second});
  }
  std::vector<float> peaks(moved.size());
  add_where_set(updates,
                {planes, &ones_[columns.begin], &direction_[columns.begin], columns.size()}, peaks);
  for (std::size_t i = 0; i < moved.size(); ++i) round(part, moved[i], peaks[i]);
}

void Learner::work_on(std::size_t part, Range rows) {
  const Range columns = slice(part);
  const std::vector<const Word*> planes = rows_from(queries_, scoring_, columns.begin);
  // The queries come from all over memory, and the update gives them time to arrive.
  for (const Word* query : planes) {
    for (std::size_t bit = 0; bit < columns.size(); bit += slice_unit) {
      __builtin_prefetch(query + bit / word_bits, 0, 2);
    }
  }
  if (!learning_.empty()) update(part, rows);
  std::vector<std::int32_t> sums(planes.size() * rows.size());
  sum_where_set({&codes_(rows.begin, columns.begin), codes_.columns(), rows.size(), columns.size()},
                planes, sums);
  const QueryCode code = queries_.code();
  for (std::size_t i = 0; i < scoring_.size(); ++i) {
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const auto [step, all] = roundings_(part, rows.begin + r);
      std::int64_t sum = -std::int64_t{code.lift()} * all.sum;
      for (std::size_t bit = 0; bit < code.bits; ++bit) {
        sum += std::int64_t{code.weight(bit)} * sums[(i * code.bits + bit) * rows.size() + r];
      }
      slice_scores_[part](i, rows.begin + r) = step * code.step * static_cast<float>(sum);
    }
  }
}

void Learner::collect_scores() {
  scores_ = slice_scores_[0];
  for (std::size_t part = 1; part < slices_; ++part) {
    add_scaled(scores_.values(), 1, slice_scores_[part].values().data(), scores_.values().data());
  }
  for (std::size_t row = 0; row < weights_.rows(); ++row) {
    double squares = 0;
    for (std::size_t part = 0; part < slices_; ++part) {
      const auto [step, all] = roundings_(part, row);
      squares += double{step} * step * all.squares;
    }
    norms_[row] = static_cast<float>(std::sqrt(squares));
  }
}

const Matrix<float>& Learner::score(std::span<const std::uint32_t> rows) {
  scoring_.assign(rows.begin(), rows.end());
  if (slice_scores_[0].rows() != rows.size()) {
    std::ranges::fill(slice_scores_, Matrix<float>(rows.size(), weights_.rows()));
  }
  const std::size_t blocks = divide_up(weights_.rows(), task_vectors);
  const std::size_t block_rows = divide_up(weights_.rows(), blocks);
  parallel_for(slices_ * blocks, [&](std::size_t task) {
    work_on(task / blocks, block_of(task % blocks, block_rows, weights_.rows()));
  });
  learning_.clear();
  collect_scores();
  return scores_;
}

void Learner::learn(const Matrix<float>& amounts, std::span<const float> along) {
  const std::size_t vectors = moves_.size();
  std::vector<std::size_t> places;
  std::vector<float> magnitudes(vectors);
  std::vector<float> totals(vectors);
  for (std::size_t i = 0; i < scoring_.size(); ++i) {
    const std::span<const float> own = amounts.row(i);
    if (std::ranges::all_of(own, [](float amount) { return amount == 0; })) continue;
    places.push_back(i);
    learning_.push_back(scoring_[i]);
    for (std::size_t row = 0; row < vectors; ++row) {
      magnitudes[row] += std::abs(own[row]);
      totals[row] += own[row];
    }
  }
  // As vectors of +-1, the planes add up to a query and half a step; or just to it, if there is
  // one.
  const QueryCode code = queries_.code();
  const float excess = code.bits == 1 ? 0 : code.step / 2;
  const float planes_size = code.step * static_cast<float>(code.full()) + excess;
  if (amounts_.columns() < places.size() * code.bits) {
    amounts_ = {vectors, scoring_.size() * code.bits};
  }
  for (std::size_t row = 0; row < vectors; ++row) {
    moves_[row].any = magnitudes[row] > 0;
    if (!moves_[row].any) continue;
    // Rounding toward zero keeps the magnitudes within their bound.
    const float unit = std::max(magnitudes[row] * planes_size, 1e-30F) / 32000;
    const float per_weight = code.step / 2 / unit;
    int total = 0;
    for (std::size_t bit = 0; bit < code.bits; ++bit) {
      const auto weight = static_cast<float>(code.weight(bit));
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto amount = static_cast<int>(amounts(places[i], row) * per_weight * weight);
        amounts_(row, i * code.bits + bit) = static_cast<std::int16_t>(amount);
        total += amount;
      }
    }
    moves_[row] = {true, 2 * unit, -unit * static_cast<float>(total) - excess * totals[row],
                   along.empty() ? 0 : along[row]};
  }
}

Matrix<float> Learner::weights() {
  score({});
  Matrix<float> result(weights_.rows(), queries_.dimensions());
  for (std::size_t row = 0; row < result.rows(); ++row) {
    std::copy_n(weights_.row(row).begin(), result.columns(), result.row(row).begin());
  }
  return result;
}

}  // namespace hdxbar
