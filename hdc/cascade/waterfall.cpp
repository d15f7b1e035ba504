#include <algorithm>
#include <map>
#include <tuple>

#include "hdc/cascade/grouping.hpp"
#include "hdc/cascade/trees.hpp"
#include "hdc/training/cells.hpp"
#include "hdc/training/trainers.hpp"

namespace hdxbar {
namespace {

/// The sum of two vectors is a poor stand-in for both until the root has been trained on a little.
constexpr std::size_t retuning_epochs = 3;
/// A root with more branches than this has several pairs merged at once, to bound the time.
constexpr std::size_t branches_per_merge = 64;

struct Fork {
  std::vector<Branch> branches;  ///< A node's index is its place in Tree::nodes.
  std::vector<Label> branch_of;  ///< For each class; negative if it does not belong here.
  Matrix<float> weights;
};

struct Tree {
  Fork root;
  Matrix<float> root_vectors;  ///< As the trainer left them, to train on from.
  std::vector<Fork> nodes;     ///< In the order of merging, so children come before parents.
  std::size_t proxies = 0;
};

Examples examples_for(const Fork& fork, const Examples& examples) {
  return retarget(examples, fork.branch_of, fork.branches.size());
}

/// The place in a cascade, where parents come first, of Tree::nodes[index]; and the reverse.
std::uint32_t mirrored(const Tree& tree, std::size_t index) { return tree.nodes.size() - index; }

Cascade assemble(const Tree& tree) {
  std::vector<std::vector<Branch>> nodes;
  std::vector<std::span<const float>> parts;
  std::size_t rows = 0;
  for (std::size_t place = 0; place <= tree.nodes.size(); ++place) {
    const Fork& fork = place == 0 ? tree.root : tree.nodes[mirrored(tree, place)];
    for (Branch& branch : nodes.emplace_back(fork.branches)) {
      if (!branch.is_class) branch.index = mirrored(tree, branch.index);
    }
    parts.push_back(fork.weights.values());
    rows += fork.branches.size();
  }
  Matrix<float> weights(rows, tree.root.weights.columns());
  auto next = weights.values().begin();
  for (const std::span<const float> part : parts) next = std::ranges::copy(part, next).out;
  Cascade cascade;
  append_nodes(cascade, weights, nodes);
  return cascade;
}

class Waterfall {
 public:
  explicit Waterfall(const TreeTask& task)
      : task_(task), similarity_(class_similarity(task.validation.train)) {}

  Cascade train() {
    Tree tree = flat_tree();
    task_.tried.push_back(judge(tree));
    accuracy_ = task_.tried.back().accuracy;
    // The allowance is for the rounding of a loss that equals the threshold.
    const double least = accuracy_ - task_.options.threshold - 1e-9;
    const std::size_t classes = task_.examples.outputs;
    while (tree.root.branches.size() > 2 && accept(tree, merged(tree), least)) {
      task_.progress("merging classes", tree.nodes.size(), classes - 2);
    }
    while (proposed_.size() < task_.options.proxies && try_proxy(tree)) {
      task_.progress("adding proxies", proposed_.size(), task_.options.proxies);
    }
    return refit(std::move(tree));
  }

 private:
  using Pair = std::pair<Label, Label>;
  using Proxy = std::pair<std::size_t, Label>;  ///< A node, and a class to add to it.

  Schedule schedule(std::size_t epochs) { return task_.side_schedule("fork", trained_++, epochs); }

  TreeRecord judge(const Tree& tree) const {
    const Cascade cascade = assemble(tree);
    TreeRecord record =
        record_of(cascade, classify(cascade, task_.validation.queries), task_.validation);
    record.proxies = tree.proxies;
    return record;
  }

  bool accept(Tree& tree, Tree candidate, double least_accuracy) {
    task_.tried.push_back(judge(candidate));
    if (task_.tried.back().accuracy < least_accuracy) return false;
    accuracy_ = task_.tried.back().accuracy;
    tree = std::move(candidate);
    return true;
  }

  Tree flat_tree() {
    Tree tree;
    tree.root_vectors =
        train_vectors(task_.validation.train, task_.options, schedule(task_.options.epochs));
    tree.root.weights = fold_vectors(tree.root_vectors, task_.options.trainer);
    for (std::uint32_t label = 0; label < task_.examples.outputs; ++label) {
      tree.root.branches.push_back({.is_class = true, .index = label});
      tree.root.branch_of.push_back(static_cast<Label>(label));
    }
    return tree;
  }

  void train_node(Fork& node) {
    node.weights = fold_vectors(train_vectors(examples_for(node, task_.validation.train),
                                              task_.options, schedule(task_.options.epochs)),
                                task_.options.trainer);
  }

  /// Pairs of the root's branches, the most confused first. Many counts are equal, and there the
  /// mean similarity of the classes decides.
  std::vector<Pair> pairs_by_confusion(const Fork& root) const {
    const std::size_t count = root.branches.size();
    Matrix<int> confused(count, count);
    const auto winners = classify(flat_cascade(root.weights), task_.validation.queries).labels;
    for (std::size_t i = 0; i < winners.size(); ++i) {
      ++confused(root.branch_of[task_.validation.labels[i]], winners[i]);
    }
    Matrix<float> alike(count, count);
    std::vector<float> sizes(count);
    for (std::size_t first = 0; first < similarity_.rows(); ++first) {
      ++sizes[root.branch_of[first]];
      for (std::size_t second = 0; second < similarity_.rows(); ++second) {
        alike(root.branch_of[first], root.branch_of[second]) += similarity_(first, second);
      }
    }
    std::vector<Pair> pairs;
    for (std::size_t p = 0; p < count; ++p) {
      for (std::size_t q = p + 1; q < count; ++q) pairs.emplace_back(p, q);
    }
    std::ranges::sort(pairs, std::greater(), [&](Pair pair) {
      const auto [p, q] = pair;
      return std::tuple(confused(p, q) + confused(q, p), alike(p, q) / (sizes[p] * sizes[q]), -p,
                        -q);
    });
    return pairs;
  }

  Fork node_for(const Fork& root, Pair pair) {
    Fork node{.branches = {root.branches[pair.first], root.branches[pair.second]}};
    for (const Label branch : root.branch_of) {
      Label& place = node.branch_of.emplace_back(-1);
      if (branch == pair.first) place = 0;
      if (branch == pair.second) place = 1;
    }
    train_node(node);
    return node;
  }

  Tree merged(const Tree& tree) {
    const std::size_t count = tree.root.branches.size();
    Tree next{.nodes = tree.nodes};
    std::vector<Label> new_branch(count, -1);
    for (const Pair& pair : pairs_by_confusion(tree.root)) {
      if (next.root.branches.size() == std::max<std::size_t>(count / branches_per_merge, 1)) break;
      if (new_branch[pair.first] >= 0 || new_branch[pair.second] >= 0) continue;
      new_branch[pair.first] = new_branch[pair.second] = std::ssize(next.root.branches);
      next.root.branches.push_back({false, static_cast<std::uint32_t>(next.nodes.size())});
      next.nodes.push_back(node_for(tree.root, pair));
    }
    const Label merges = std::ssize(next.root.branches);
    Matrix<float> start(count - merges, tree.root_vectors.columns());
    for (std::size_t old = 0; old < count; ++old) {
      if (new_branch[old] < 0) {
        new_branch[old] = std::ssize(next.root.branches);
        next.root.branches.push_back(tree.root.branches[old]);
      }
      // A cosine ignores the length of a sum, but the margin trainer's dot product does not.
      const bool mean = task_.options.trainer == Trainer::margin && new_branch[old] < merges;
      for (std::size_t d = 0; d < start.columns(); ++d) {
        start(new_branch[old], d) += tree.root_vectors(old, d) * (mean ? 0.5F : 1.0F);
      }
    }
    for (const Label old : tree.root.branch_of) next.root.branch_of.push_back(new_branch[old]);
    next.root_vectors = refine_vectors(examples_for(next.root, task_.validation.train), start,
                                       task_.options, schedule(retuning_epochs));
    next.root.weights = fold_vectors(next.root_vectors, task_.options.trainer);
    return next;
  }

  /// How many validation samples of each class (second) strayed into each node (first): the first
  /// node on their way that the class does not belong to.
  std::map<Proxy, int> count_strays(const Tree& tree) const {
    const Cascade cascade = assemble(tree);
    const Matrix<float> scores = score_all(cascade, task_.validation.queries);
    std::map<Proxy, int> strays;
    for (std::size_t i = 0; i < scores.rows(); ++i) {
      const Label label = task_.validation.labels[i];
      for (Range rows = cascade.nodes[0].vectors;;) {
        const Branch branch =
            cascade.branches[rows.begin + best_of(scores.row(i).subspan(rows.begin, rows.size()))];
        if (branch.is_class) break;
        if (const std::size_t node = mirrored(tree, branch.index);
            tree.nodes[node].branch_of[label] < 0) {
          ++strays[{node, label}];
          break;
        }
        rows = cascade.nodes[branch.index].vectors;
      }
    }
    return strays;
  }

  /// A proxy can take more samples from a node's own classes than it wins back, and is then
  /// dropped. Returns false if there is none left to try.
  bool try_proxy(Tree& tree) {
    auto strays = count_strays(tree);
    for (const Proxy& proxy : proposed_) strays.erase(proxy);
    if (strays.empty()) return false;
    const auto [place, label] =
        std::ranges::max_element(strays, {}, [](const auto& entry) { return entry.second; })->first;
    proposed_.emplace_back(place, label);
    Tree next = tree;
    Fork& node = next.nodes[place];
    node.branch_of[label] = std::ssize(node.branches);
    node.branches.push_back({.is_class = true, .index = static_cast<std::uint32_t>(label)});
    train_node(node);
    ++next.proxies;
    accept(tree, std::move(next), accuracy_);
    return true;
  }

  /// The tree that was found, with weights from all the examples.
  Cascade refit(Tree tree) {
    tree.root.weights =
        train_weights(examples_for(tree.root, task_.examples), task_.options, task_.schedule);
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
      tree.nodes[i].weights = train_weights(examples_for(tree.nodes[i], task_.examples),
                                            task_.options, schedule(task_.options.epochs));
      task_.progress("training nodes", i + 1, tree.nodes.size());
    }
    return assemble(tree);
  }

  const TreeTask& task_;
  Matrix<float> similarity_;
  double accuracy_ = 0;  ///< Of the tree that was accepted last.
  std::vector<Proxy> proposed_;
  std::size_t trained_ = 0;  ///< Gives each training a random stream of its own.
};

}  // namespace

Cascade train_waterfall(const TreeTask& task) { return Waterfall(task).train(); }

}  // namespace hdxbar
