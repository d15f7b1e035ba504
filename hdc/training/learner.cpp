#include "hdc/training/learner.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t slice_unit = 512;
/// Groups of vectors in one task.
constexpr std::size_t task_groups = 8;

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
      query_updates_(divide_up(start.rows(), group_rows)),
      updates_(query_updates_.size()),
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
  std::int16_t* codes = &codes_(row, first);
  if (bounded_) {
    roundings_(part, row) = {1.0F / max_code, round_to_levels(weights, max_code + 1, codes)};
  } else {
    const float step = std::max(peak, 1e-30F) / max_code;
    roundings_(part, row) = {step, round_to_codes(weights, 1 / step, codes)};
  }
}

void Learner::work_on(std::size_t part, Range groups) {
  const Range columns = slice(part);
  const std::vector<const Word*> learning = rows_from(queries_, learning_, columns.begin);
  const std::vector<const Word*> scoring = rows_from(queries_, scoring_, columns.begin);
  // The queries come from all over memory, and the update gives them time to arrive.
  for (const Word* query : scoring) {
    for (std::size_t bit = 0; bit < columns.size(); bit += slice_unit) {
      __builtin_prefetch(query + bit / word_bits, 0, 2);
    }
  }
  for (std::size_t group = groups.begin; group < groups.end; ++group) {
    const Range rows = block_of(group, group_rows, weights_.rows());
    if (!updates_[group].query_updates.empty()) {
      const auto peaks = add_where_set(
          {&weights_(rows.begin, columns.begin), weights_.columns(), rows.size(), columns.size()},
          updates_[group], learning, &ones_[columns.begin], &direction_[columns.begin]);
      for (std::size_t r = 0; r < rows.size(); ++r) round(part, rows.begin + r, peaks[r]);
    }
    sum_where_set(
        {&codes_(rows.begin, columns.begin), codes_.columns(), rows.size(), columns.size()},
        scoring, sums_.row(part * updates_.size() + group));
  }
}

void Learner::collect_scores() {
  const QueryCode code = queries_.code();
  std::ranges::fill(scores_.values(), 0.0F);
  for (std::size_t row = 0; row < weights_.rows(); ++row) {
    double squares = 0;
    for (std::size_t part = 0; part < slices_; ++part) {
      const auto [step, all] = roundings_(part, row);
      squares += double{step} * step * all.squares;
      const auto sums = sums_.row(part * updates_.size() + row / group_rows);
      for (std::size_t i = 0; i < scores_.rows(); ++i) {
        std::int64_t sum = -std::int64_t{code.lift()} * all.sum;
        for (std::size_t bit = 0; bit < code.bits; ++bit) {
          sum += std::int64_t{code.weight(bit)} *
                 sums[(i * code.bits + bit) * group_rows + row % group_rows];
        }
        scores_(i, row) += step * code.step * static_cast<float>(sum);
      }
    }
    norms_[row] = static_cast<float>(std::sqrt(squares));
  }
}

const Matrix<float>& Learner::score(std::span<const std::uint32_t> rows) {
  learning_.swap(scoring_);
  scoring_.assign(rows.begin(), rows.end());
  if (scores_.rows() != rows.size() || sums_.rows() == 0) {
    scores_ = {rows.size(), weights_.rows()};
    sums_ = {slices_ * updates_.size(), rows.size() * queries_.code().bits * group_rows};
  }
  const std::size_t blocks = divide_up(updates_.size(), task_groups);
  parallel_for(slices_ * blocks, [&](std::size_t task) {
    work_on(task / blocks, block_of(task % blocks, task_groups, updates_.size()));
  });
  std::ranges::fill(updates_, GroupUpdate());
  collect_scores();
  return scores_;
}

void Learner::plan_group(std::size_t group, const Matrix<float>& amounts,
                         std::span<const float> along) {
  const Range rows = block_of(group, group_rows, weights_.rows());
  std::vector<QueryUpdate>& query_updates = query_updates_[group];
  query_updates.clear();
  // As vectors of +-1, the planes add up to a query and half a step; or just to it, if there is
  // one.
  const QueryCode code = queries_.code();
  const float excess = code.bits == 1 ? 0 : code.step / 2;
  const float planes_size = code.step * static_cast<float>(code.full()) + excess;
  std::array<float, group_rows> magnitudes{};
  std::array<float, group_rows> totals{};
  for (std::uint32_t i = 0; i < scoring_.size(); ++i) {
    float any = 0;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      magnitudes[r] += std::abs(amounts(i, rows.begin + r));
      totals[r] += amounts(i, rows.begin + r);
      any += std::abs(amounts(i, rows.begin + r));
    }
    for (std::size_t bit = 0; any > 0 && bit < code.bits; ++bit) {
      query_updates.push_back({.query = static_cast<std::uint32_t>(i * code.bits + bit)});
    }
  }
  GroupUpdate& update = updates_[group];
  update.query_updates = query_updates;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    // Rounding toward zero keeps the magnitudes within their bound.
    const float unit = std::max(magnitudes[r] * planes_size, 1e-30F) / 32000;
    const float per_weight = code.step / 2 / unit;
    int total = 0;
    for (std::size_t next = 0; next < query_updates.size();) {
      const float own = amounts(query_updates[next].query / code.bits, rows.begin + r) * per_weight;
      for (std::size_t bit = 0; bit < code.bits; ++bit) {
        const auto amount = static_cast<int>(own * static_cast<float>(code.weight(bit)));
        query_updates[next++].amounts[r] = both_halves(amount);
        total += amount;
      }
    }
    update.step[r] = 2 * unit;
    update.first[r] = -unit * static_cast<float>(total) - excess * totals[r];
    update.second[r] = along.empty() ? 0 : along[rows.begin + r];
  }
}

void Learner::learn(const Matrix<float>& amounts, std::span<const float> along) {
  for (std::size_t group = 0; group < updates_.size(); ++group) plan_group(group, amounts, along);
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
