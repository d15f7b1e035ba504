#include "hdc/cascade/grouping.hpp"

#include <algorithm>
#include <limits>

#include "hdc/parallel.hpp"
#include "hdc/simd/bits.hpp"
#include "hdc/training/trainers.hpp"

namespace hdxbar {
namespace {

class Partition {
 public:
  Partition(const Matrix<float>& similarity, std::size_t count, const RandomStream& random)
      : similarity_(similarity), group_(similarity.rows()), affinity_(count, similarity.rows()) {
    const std::vector<std::size_t> order = random.permutation(group_.size());
    for (std::size_t member = 0; member < group_.size(); ++member) {
      group_[member] = order[member] % count;
      count_in(member, 1);
    }
  }

  /// Gives each member its best exchange. Returns whether there was any.
  bool improve() {
    bool improved = false;
    for (std::size_t member = 0; member < group_.size(); ++member) {
      std::size_t partner = member;
      double best = 1e-6;
      for (std::size_t other = 0; other < group_.size(); ++other) {
        if (const double gain = gain_of(member, other); gain > best) {
          best = gain;
          partner = other;
        }
      }
      if (partner == member) continue;
      count_in(member, -1);
      count_in(partner, -1);
      std::swap(group_[member], group_[partner]);
      count_in(member, 1);
      count_in(partner, 1);
      improved = true;
    }
    return improved;
  }

  double cohesion() const {
    double sum = 0;
    for (std::size_t member = 0; member < group_.size(); ++member) {
      sum += affinity_(group_[member], member);
    }
    return sum;
  }

  const std::vector<std::size_t>& groups() const { return group_; }

 private:
  /// The Kernighan-Lin gain.
  double gain_of(std::size_t first, std::size_t second) const {
    const std::size_t from = group_[first];
    const std::size_t to = group_[second];
    if (from == to) return 0;
    return affinity_(to, first) - affinity_(from, first) + affinity_(from, second) -
           affinity_(to, second) - 2 * similarity_(first, second);
  }

  void count_in(std::size_t member, double sign) {
    for (std::size_t other = 0; other < group_.size(); ++other) {
      affinity_(group_[member], other) += sign * similarity_(member, other);
    }
  }

  const Matrix<float>& similarity_;  ///< With a diagonal of zeros.
  std::vector<std::size_t> group_;
  Matrix<double> affinity_;  ///< By group and member: the summed similarity of the two.
};

}  // namespace

Matrix<float> class_similarity(const Examples& examples) {
  const Matrix<float> departures = fold_vectors(sum_by_target(examples), Trainer::single_pass);
  BitMatrix signs(departures.rows(), departures.columns());
  parallel_for(signs.rows(), [&](std::size_t row) {
    for (std::size_t d = 0; d < signs.dimensions(); ++d) {
      signs.row(row)[d / word_bits] |= Word{departures(row, d) > 0} << (d % word_bits);
    }
  });
  Matrix<float> similarity(signs.rows(), signs.rows());
  parallel_for(signs.rows(), [&](std::size_t row) {
    for (std::size_t other = 0; other < signs.rows(); ++other) {
      const auto differing = static_cast<float>(count_differing(signs.row(row), signs.row(other)));
      similarity(row, other) = 1 - 2 * differing / static_cast<float>(signs.dimensions());
    }
  });
  return similarity;
}

std::vector<std::vector<Label>> group_classes(const Matrix<float>& similarity,
                                              std::span<const Label> members, std::size_t count,
                                              const RandomStream& random) {
  Matrix<float> among(members.size(), members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (std::size_t j = 0; j < members.size(); ++j) {
      // The square favours a few close pairs, which a router would confuse, over many loose ones.
      const float value = i == j ? 0 : std::max(similarity(members[i], members[j]), 0.0F);
      among(i, j) = value * value;
    }
  }
  constexpr std::size_t most_passes = 30;
  const std::size_t starts = std::clamp<std::size_t>(2000 / members.size(), 1, 16);
  std::vector<std::size_t> best;
  double best_cohesion = -std::numeric_limits<double>::infinity();
  for (std::size_t start = 0; start < starts; ++start) {
    Partition partition(among, count, random.fork(start));
    for (std::size_t pass = 0; pass < most_passes; ++pass) {
      if (!partition.improve()) break;
    }
    if (partition.cohesion() > best_cohesion) {
      best_cohesion = partition.cohesion();
      best = partition.groups();
    }
  }
  std::vector<std::vector<Label>> groups(count);
  for (std::size_t i = 0; i < members.size(); ++i) groups[best[i]].push_back(members[i]);
  return groups;
}

}  // namespace hdxbar
