// Inference: the search rule of hdc/cascade/cascade.hpp.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "hdc/algebra/packed.hpp"
#include "hdc/cascade/cascade.hpp"
#include "hdc/cascade/scores.hpp"
#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "hdc/simd/product.hpp"

namespace hdxbar {
namespace {

using Rows = std::vector<std::size_t>;

/// The stored vectors as 16-bit columns.
struct PackedVectors {
  PanelMatrix columns;
  float scale = 1;  ///< Steps of a sum for each unit of a score.
};

void check_dimensions(const Cascade& cascade, const BitMatrix& queries) {
  if (queries.dimensions() != cascade.weights.columns()) {
    throw InputError(fmt::format("the queries have {} dimensions, but the model has {}",
                                 queries.dimensions(), cascade.weights.columns()));
  }
}

PackedVectors pack(const Cascade& cascade, const BitMatrix& queries) {
  check_dimensions(cascade, queries);
  const Matrix<float>& weights = cascade.weights;
  const float weight_scale = code_scale(cascade);
  PackedVectors packed{{weights.columns(), weights.rows()}, weight_scale / queries.code().step};
  parallel_for(packed.columns.panels(), [&](std::size_t panel) {
    constexpr std::size_t stretch = 128;
    const Range rows = block_of(panel, panel_columns, weights.rows());
    std::vector<float> values(stretch * panel_columns);
    for (std::size_t first = 0; first < weights.columns(); first += stretch) {
      const std::size_t count = std::min(stretch, weights.columns() - first);
      for (std::size_t row = rows.begin; row < rows.end; ++row) {
        for (std::size_t d = 0; d < count; ++d) {
          values[d * panel_columns + row - rows.begin] = weights(row, first + d);
        }
      }
      packed.columns.write(panel, first, std::span(values).first(count * panel_columns),
                           weight_scale);
    }
  });
  return packed;
}

/// The scores of a block of queries, in codes. They are computed a panel at a time, and only for
/// the queries that ask.
class BlockScores {
 public:
  static constexpr std::size_t block_size = 32;

  BlockScores(const PackedVectors& packed, bool unipolar, const BitMatrix& queries, Range block)
      : columns_(packed.columns),
        peak_(queries.code().full()),
        inputs_(block.size(), round_up(queries.dimensions(), 2)),
        scores_(block.size(), columns_.panels() * panel_columns),
        asked_(block.size(), columns_.panels()),
        waiting_(columns_.panels()) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      unpack_codes(queries.row(block.begin + i), queries.code().bits, unipolar ? 0 : -1,
                   inputs_.row(i).first(queries.dimensions()));
    }
  }

  void ask(std::size_t query, std::size_t row) {
    const std::size_t panel = row / panel_columns;
    if (std::exchange(asked_(query, panel), 1) == 0) waiting_[panel].push_back(query);
  }

  void compute() {
    for (std::size_t panel = 0; panel < waiting_.size(); ++panel) {
      const Rows queries = std::exchange(waiting_[panel], {});
      if (queries.empty()) continue;
      std::vector<const std::int16_t*> inputs(queries.size());
      for (std::size_t i = 0; i < queries.size(); ++i) inputs[i] = inputs_.row(queries[i]).data();
      std::vector<float> sums(queries.size() * panel_columns);
      multiply_panel(columns_, panel, {inputs, peak_}, {0, columns_.rows()}, sums);
      for (std::size_t i = 0; i < queries.size(); ++i) {
        std::copy_n(&sums[i * panel_columns], panel_columns,
                    &scores_(queries[i], panel * panel_columns));
      }
    }
  }

  void compute_all() {
    for (std::size_t query = 0; query < scores_.rows(); ++query) {
      for (std::size_t row = 0; row < columns_.columns(); row += panel_columns) ask(query, row);
    }
    compute();
  }

  std::span<const float> of(std::size_t query) const { return scores_.row(query); }
  std::span<const std::int16_t> input(std::size_t query) const { return inputs_.row(query); }
  int peak() const { return peak_; }

 private:
  const PanelMatrix& columns_;
  int peak_;
  Matrix<std::int16_t> inputs_;
  Matrix<float> scores_;
  Matrix<std::uint8_t> asked_;
  std::vector<Rows> waiting_;
};

void open_node(const Cascade& cascade, std::size_t node, Rows& rows) {
  const Range vectors = cascade.nodes[node].vectors;
  for (std::size_t row = vectors.begin; row < vectors.end; ++row) rows.push_back(row);
}

/// `open` ascends, so the lowest row wins among equals.
std::size_t winner_of(const Rows& open, std::span<const float> scores) {
  return *std::ranges::max_element(open, {}, [&](std::size_t row) { return scores[row]; });
}

/// Rounding moves a score by at most half a code in each dimension. Rivals that are so close to the
/// winner are scored again with the real weights.
std::size_t exact_winner(const Cascade& cascade, const Rows& open, std::span<const float> scores,
                         std::span<const std::int16_t> query, int peak) {
  const std::size_t winner = winner_of(open, scores);
  if (cascade.levels != 0) return winner;
  const float bar = scores[winner] - 1.01F * static_cast<float>(cascade.weights.columns() * peak);
  const auto close = [&](std::size_t row) { return scores[row] >= bar; };
  if (std::ranges::count_if(open, close) == 1) return winner;
  return std::ranges::max(open | std::views::filter(close), {}, [&](std::size_t row) {
    const std::span<const float> weights = cascade.weights.row(row);
    return std::inner_product(weights.begin(), weights.end(), query.begin(), 0.0);
  });
}

/// The score that a rival must exceed to be within the margin of the winner's node.
double bar_below(const Cascade& cascade, std::size_t winner, std::span<const float> scores,
                 float scale) {
  const auto holder = std::ranges::upper_bound(
      cascade.nodes, winner, {}, [](const CascadeNode& node) { return node.vectors.end; });
  return scores[winner] - double{holder->margin} * scale;
}

/// The class that has won, and the others within its margin.
Contenders contenders_of(const Cascade& cascade, const Rows& open, std::size_t winner,
                         std::span<const float> scores, float scale) {
  Contenders left{static_cast<Label>(cascade.branches[winner].index)};
  const double bar = bar_below(cascade, winner, scores, scale);
  if (bar == scores[winner]) return left;
  for (const std::size_t row : open) {
    const auto [is_class, index] = cascade.branches[row];
    if (is_class && scores[row] > bar && std::cmp_not_equal(index, left.front())) {
      left.push_back(static_cast<Label>(index));
    }
  }
  return left;
}

/// The vectors of the step after one whose winner leads to a node.
Rows next_step(const Cascade& cascade, const Rows& open, std::size_t winner,
               std::span<const float> scores, float scale) {
  const double bar = bar_below(cascade, winner, scores, scale);
  Rows next;
  for (const std::size_t row : open) {
    const Branch branch = cascade.branches[row];
    if (!branch.is_class && (row == winner || scores[row] > bar)) {
      open_node(cascade, branch.index, next);
    }
  }
  std::ranges::sort(next);
  return next;
}

struct SearchEffort {
  std::size_t comparisons = 0;
  std::size_t steps = 0;
};

void show_step(const StepObserver& observer, std::size_t query, const Rows& open,
               std::span<const float> codes, double scale) {
  std::vector<double> scores(open.size());
  std::ranges::transform(open, scores.begin(), [&](std::size_t row) { return codes[row] / scale; });
  observer({.query = query, .rows = open, .scores = scores});
}

/// The observer may be empty. It hears of the queries by their numbers from `first` on.
SearchEffort search_block(const Cascade& cascade, float scale, BlockScores& scores,
                          std::span<Contenders> contenders, const StepObserver& observer,
                          std::size_t first) {
  std::vector<Rows> open;
  for (const Contenders& left : contenders) {
    Rows& rows = open.emplace_back(left.begin(), left.end());
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    if (rows.empty()) open_node(cascade, 0, rows);
  }
  SearchEffort effort;
  for (std::size_t searching = open.size(); searching > 0;) {
    for (std::size_t i = 0; i < open.size(); ++i) {
      for (const std::size_t row : open[i]) scores.ask(i, row);
    }
    scores.compute();
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (open[i].empty()) continue;
      effort.comparisons += open[i].size();
      ++effort.steps;
      if (observer) show_step(observer, first + i, open[i], scores.of(i), scale);
      const std::size_t winner =
          exact_winner(cascade, open[i], scores.of(i), scores.input(i), scores.peak());
      if (cascade.branches[winner].is_class) {
        contenders[i] = contenders_of(cascade, open[i], winner, scores.of(i), scale);
        open[i].clear();
        --searching;
      } else {
        open[i] = next_step(cascade, open[i], winner, scores.of(i), scale);
      }
    }
  }
  return effort;
}

/// The first `count` different classes that a search with backtracking comes to.
std::vector<Label> ranked_answers(const Cascade& cascade, std::span<const float> scores,
                                  std::size_t count) {
  std::vector<Label> answers;
  std::vector<bool> met(cascade.branches.size());
  std::vector<Rows> steps(1);
  open_node(cascade, 0, steps[0]);
  while (!steps.empty() && answers.size() < count) {
    Rows& open = steps.back();
    if (open.empty()) {
      steps.pop_back();
      continue;
    }
    const std::size_t winner = winner_of(open, scores);
    const Branch branch = cascade.branches[winner];
    Rows next;
    if (!branch.is_class) {
      next = next_step(cascade, open, winner, scores, 1);
    } else if (std::ranges::find(answers, static_cast<Label>(branch.index)) == answers.end()) {
      answers.push_back(static_cast<Label>(branch.index));
    }
    std::erase(open, winner);
    std::erase_if(next, [&](std::size_t row) { return met[row]; });
    for (const std::size_t row : next) met[row] = true;
    steps.push_back(std::move(next));
  }
  return answers;
}

/// Calls `visit` with the index of each query and all its scores, on any thread.
template <class Visit>
void for_each_scored(const Cascade& cascade, const BitMatrix& queries, const Visit& visit) {
  const PackedVectors packed = pack(cascade, queries);
  parallel_blocks(queries.rows(), BlockScores::block_size, [&](Range block) {
    BlockScores codes(packed, cascade.unipolar, queries, block);
    codes.compute_all();
    std::vector<float> scores(cascade.weights.rows());
    for (std::size_t i = 0; i < block.size(); ++i) {
      for (std::size_t row = 0; row < scores.size(); ++row) {
        scores[row] = codes.of(i)[row] / packed.scale;
      }
      visit(block.begin + i, scores);
    }
  });
}

void search_observed(const Cascade& stage, const BitMatrix& queries,
                     std::span<Contenders> contenders, Classification& effort,
                     const StepObserver& observer) {
  const PackedVectors packed = pack(stage, queries);
  std::vector<SearchEffort> efforts(divide_up(queries.rows(), BlockScores::block_size));
  parallel_blocks(queries.rows(), BlockScores::block_size, [&](Range block) {
    BlockScores scores(packed, stage.unipolar, queries, block);
    efforts[block.begin / BlockScores::block_size] =
        search_block(stage, packed.scale, scores, contenders.subspan(block.begin, block.size()),
                     observer, block.begin);
  });
  for (const auto& [comparisons, steps] : efforts) {
    effort.comparisons_per_query += static_cast<double>(comparisons);
    effort.steps_per_query += static_cast<double>(steps);
  }
}

/// Hears of the contenders that a stage has left to some samples, whose queries are given.
using StageObserver =
    std::function<void(const Cascade& stage, std::span<const std::uint32_t> samples,
                       const BitMatrix& queries, std::span<const Contenders>)>;

Classification search_stages(const Cascade& cascade, std::size_t count,
                             const EncodeStage& encode_stage, const StageObserver& observer,
                             const StepObserver& step_observer = {}) {
  Classification result{.labels = std::vector<Label>(count)};
  std::vector<std::uint32_t> samples(count);
  std::ranges::iota(samples, 0U);
  std::vector<Contenders> contenders(count);
  Range dimensions;
  std::size_t stages_done = 0;
  const StepObserver renumbered = [&](const SearchStep& step) {
    step_observer({samples[step.query], stages_done, step.rows, step.scores});
  };
  for (const Cascade* stage : stages_of(cascade)) {
    dimensions = {dimensions.end, stage->weights.columns()};
    const BitMatrix queries = leading_bits(encode_stage(samples, dimensions), dimensions.end);
    search_observed(*stage, queries, contenders, result, step_observer ? renumbered : nullptr);
    ++stages_done;
    if (observer) observer(*stage, samples, queries, contenders);
    result.dimensions_per_query += static_cast<double>(samples.size() * dimensions.size());
    std::size_t left = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      result.labels[samples[i]] = contenders[i].front();
      if (contenders[i].size() == 1) continue;
      samples[left] = samples[i];
      std::swap(contenders[left++], contenders[i]);
    }
    samples.resize(left);
    contenders.resize(left);
  }
  for (double* sum :
       {&result.comparisons_per_query, &result.steps_per_query, &result.dimensions_per_query}) {
    *sum /= static_cast<double>(std::max<std::size_t>(count, 1));
  }
  return result;
}

EncodeStage already_encoded(const Cascade& cascade, const BitMatrix& queries) {
  check_dimensions(cascade, queries);
  return [&queries](std::span<const std::uint32_t> samples, Range /*dimensions*/) {
    return select_rows(queries, samples);
  };
}

/// For each query, its first `count` answers.
std::vector<Contenders> rank_classes(const Cascade& cascade, const BitMatrix& queries,
                                     std::size_t count) {
  std::vector<Contenders> ranked(queries.rows());
  if (cascade.stages.empty()) {
    for_each_scored(cascade, queries, [&](std::size_t query, std::span<const float> scores) {
      ranked[query] = ranked_answers(cascade, scores, count);
    });
    return ranked;
  }
  // Each later stage puts the classes that it scored in a new order, ahead of the others.
  std::vector<Contenders> scored(queries.rows());
  const StageObserver reorder = [&](const Cascade& stage, std::span<const std::uint32_t> samples,
                                    const BitMatrix& own, std::span<const Contenders> left) {
    for_each_scored(stage, own, [&](std::size_t i, std::span<const float> scores) {
      Contenders order = std::exchange(scored[samples[i]], left[i]);
      std::ranges::stable_sort(order, std::greater(), [&](Label label) { return scores[label]; });
      if (order.empty()) order = ranked_answers(stage, scores, count);
      order.insert(order.begin(), left[i].front());
      order.insert(order.end(), ranked[samples[i]].begin(), ranked[samples[i]].end());
      Contenders& first = ranked[samples[i]] = {};
      for (const Label label : order) {
        if (first.size() < count && std::ranges::count(first, label) == 0) first.push_back(label);
      }
    });
  };
  search_stages(cascade, queries.rows(), already_encoded(cascade, queries), reorder);
  return ranked;
}

}  // namespace

Matrix<float> score_all(const Cascade& cascade, const BitMatrix& queries) {
  Matrix<float> all(queries.rows(), cascade.weights.rows());
  for_each_scored(cascade, queries, [&](std::size_t query, std::span<const float> scores) {
    std::ranges::copy(scores, all.row(query).begin());
  });
  return all;
}

void search_stage(const Cascade& stage, const BitMatrix& queries, std::span<Contenders> contenders,
                  Classification& effort) {
  search_observed(stage, queries, contenders, effort, {});
}

Classification classify(const Cascade& cascade, const BitMatrix& queries) {
  return classify(cascade, queries.rows(), already_encoded(cascade, queries));
}

Classification classify(const Cascade& cascade, std::size_t count,
                        const EncodeStage& encode_stage) {
  return search_stages(cascade, count, encode_stage, {});
}

Classification classify_observed(const Cascade& cascade, const BitMatrix& queries,
                                 const StepObserver& observer) {
  return search_stages(cascade, queries.rows(), already_encoded(cascade, queries), {}, observer);
}

double top_k_accuracy(const Cascade& cascade, const BitMatrix& queries,
                      std::span<const Label> labels, std::size_t k) {
  std::vector<double> hits;
  for (const Contenders& answers : rank_classes(cascade, queries, k)) {
    hits.push_back(static_cast<double>(std::ranges::count(answers, labels[hits.size()])));
  }
  return hits.empty() ? 0
                      : std::reduce(hits.begin(), hits.end()) / static_cast<double>(hits.size());
}

}  // namespace hdxbar
