#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "hdc/cascade/grouping.hpp"
#include "hdc/cascade/trees.hpp"
#include "hdc/training/cells.hpp"

namespace hdxbar {
namespace {

/// With fewer classes, a router and one group come to about as many comparisons as all classes.
constexpr std::size_t least_classes = 8;
/// The deepest tree that is tried is the first whose nodes have at most so many branches.
constexpr double widest_node = 16;
/// The shares of the queries for which a router opens a second node; each gives a margin to try.
constexpr std::array doubtful_shares{0.1, 0.15, 0.2, 0.3, 0.45, 0.6, 0.8};
/// The accuracy that sparing every comparison would be worth.
constexpr double worth_of_comparisons = 0.03;
/// A tree adds steps, so it must spare at least this share of the comparisons.
constexpr double least_spared = 0.15;
/// A tree may lose so much validation accuracy, beyond what chance explains.
constexpr double tolerated_loss = 0.003;

using Groups = std::vector<std::vector<Label>>;

/// The vectors at one depth of the tree. They are trained as one classifier, so that those of
/// different nodes can compete.
struct Level {
  Groups groups;                           ///< The classes below each vector.
  std::vector<std::vector<Branch>> nodes;  ///< The same vectors, node by node.
};

/// `depth` levels, of which the last has a vector for each class.
std::vector<Level> plan_levels(const Matrix<float>& similarity, std::size_t depth,
                               const RandomStream& random) {
  Groups parents{std::vector<Label>(similarity.rows())};
  std::iota(parents[0].begin(), parents[0].end(), 0);
  std::vector<Level> levels(depth);
  std::uint32_t next_node = 1;
  for (std::size_t l = 0; l < depth; ++l) {
    for (const std::vector<Label>& members : parents) {
      std::vector<Branch>& branches = levels[l].nodes.emplace_back();
      if (l + 1 == depth) {
        for (const Label label : members) {
          levels[l].groups.push_back({label});
          branches.push_back({.is_class = true, .index = static_cast<std::uint32_t>(label)});
        }
        continue;
      }
      const auto count = static_cast<std::size_t>(
          std::lround(std::pow(members.size(), 1 / static_cast<double>(depth - l))));
      for (auto& group : group_classes(similarity, members, count, random.fork(next_node))) {
        levels[l].groups.push_back(std::move(group));
        branches.push_back({.is_class = false, .index = next_node++});
      }
    }
    parents = levels[l].groups;
  }
  return levels;
}

/// A tree without its margins: newly trained routers above the rows of `flat`.
Cascade build_tree(const TreeTask& task, const std::vector<Level>& levels, const Examples& examples,
                   const Cascade& flat, std::size_t epochs) {
  Cascade tree = empty_cascade(task.options);
  for (std::size_t l = 0; l + 1 < levels.size(); ++l) {
    const Groups& groups = levels[l].groups;
    std::vector<Label> group_of(examples.outputs);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      for (const Label label : groups[g]) group_of[label] = static_cast<Label>(g);
    }
    append_nodes(tree,
                 train_weights(retarget(examples, group_of, groups.size()), task.options,
                               task.side_schedule("router", l, epochs)),
                 levels[l].nodes);
  }
  Matrix<float> leaves(flat.weights.rows(), flat.weights.columns());
  for (std::size_t row = 0; row < leaves.rows(); ++row) {
    std::ranges::copy(flat.weights.row(levels.back().groups[row][0]), leaves.row(row).begin());
  }
  append_nodes(tree, leaves, levels.back().nodes);
  return tree;
}

/// For each level of routers, the leads of its best score over its second, ascending.
std::vector<std::vector<float>> router_leads(const Cascade& tree, const std::vector<Level>& levels,
                                             const BitMatrix& queries) {
  std::vector<std::vector<float>> leads(levels.size() - 1);
  std::size_t first = 0;
  for (std::size_t l = 0; l < leads.size(); ++l) {
    Matrix<float> router(levels[l].groups.size(), tree.weights.columns());
    std::copy_n(tree.weights.row(first).data(), router.values().size(), router.values().begin());
    first += router.rows();
    Matrix<float> scores =
        score_all(flat_cascade(std::move(router), tree.levels, tree.unipolar), queries);
    for (std::size_t i = 0; i < scores.rows(); ++i) {
      const std::span<float> row = scores.row(i);
      std::ranges::partial_sort(row, row.begin() + 2, std::greater());
      leads[l].push_back(row[0] - row[1]);
    }
    std::ranges::sort(leads[l]);
  }
  return leads;
}

void set_margins(Cascade& tree, const std::vector<Level>& levels,
                 const std::vector<std::vector<float>>& leads, double share) {
  auto node = tree.nodes.begin();
  for (std::size_t l = 0; l < leads.size(); ++l) {
    float margin = leads[l][static_cast<std::size_t>(share * static_cast<double>(leads[l].size()))];
    // Scores on levels are whole multiples of a step. A margin between two leaves no doubt.
    if (tree.levels != 0) margin += 0.5F / static_cast<float>(tree.levels - 1);
    for (std::size_t n = 0; n < levels[l].nodes.size(); ++n) node++->margin = margin;
  }
}

struct Choice {
  std::vector<Level> levels;
  double share = 0;
  double gain = 0;
};

/// The accuracy that a tree loses to the flat model, beyond what chance explains.
double proven_loss(std::span<const Label> tree, std::span<const Label> flat,
                   std::span<const Label> truth) {
  double lost = 0;
  double won = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    lost += flat[i] == truth[i] && tree[i] != truth[i] ? 1 : 0;
    won += flat[i] != truth[i] && tree[i] == truth[i] ? 1 : 0;
  }
  // The root of the disagreements is the standard error of their balance (McNemar).
  return std::max(0.0, lost - won - std::sqrt(lost + won)) / static_cast<double>(truth.size());
}

std::optional<Choice> choose_tree(const TreeTask& task) {
  const Validation& validation = task.validation;
  const std::size_t epochs = divide_up(task.options.epochs, 3);
  const Cascade flat =
      train_flat(validation.train, task.options, task.side_schedule("flat", 0, epochs));
  const Classification baseline = classify(flat, validation.queries);
  task.tried.push_back(record_of(flat, baseline, validation));

  const Matrix<float> similarity = class_similarity(task.examples);
  const auto deepest =
      static_cast<std::size_t>(std::ceil(std::log(similarity.rows()) / std::log(widest_node)));
  std::optional<Choice> best;
  for (std::size_t depth = 2; depth <= std::max<std::size_t>(deepest, 2); ++depth) {
    task.progress("choosing a tree", depth - 1, std::max<std::size_t>(deepest, 2));
    const auto levels = plan_levels(similarity, depth, task.schedule.random.fork("groups"));
    Cascade tree = build_tree(task, levels, validation.train, flat, epochs);
    const auto leads = router_leads(tree, levels, validation.queries);
    for (const double share : doubtful_shares) {
      set_margins(tree, levels, leads, share);
      const Classification result = classify(tree, validation.queries);
      task.tried.push_back(record_of(tree, result, validation));
      const double loss = proven_loss(result.labels, baseline.labels, validation.labels);
      const double spared = 1 - result.comparisons_per_query / baseline.comparisons_per_query;
      const double gain = worth_of_comparisons * spared - loss;
      if (loss <= tolerated_loss && spared >= least_spared && gain > (best ? best->gain : 0)) {
        best = {levels, share, gain};
      }
      if (loss == 0 || spared < least_spared) break;  // A wider margin could only cost more.
    }
  }
  return best;
}

}  // namespace

Cascade train_balanced(const TreeTask& task) {
  Cascade flat = train_flat(task.examples, task.options, task.schedule);
  if (task.examples.outputs < least_classes) return flat;
  const std::optional<Choice> choice = choose_tree(task);
  if (!choice) return flat;
  Cascade tree = build_tree(task, choice->levels, task.examples, flat, task.options.epochs);
  set_margins(tree, choice->levels, router_leads(tree, choice->levels, task.validation.queries),
              choice->share);
  return tree;
}

}  // namespace hdxbar
