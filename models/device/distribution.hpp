// The distribution of conductance by target and age, as a device file tabulates it.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace hdxbar {

/// Quantiles stand at the normal scores -4, -3.5, ... 4.
inline constexpr std::size_t quantile_count = 17;
inline constexpr double score_step = 0.5;
inline constexpr double greatest_score = score_step * (quantile_count - 1) / 2;

constexpr double score_of(std::size_t quantile) {
  return score_step * static_cast<double>(quantile) - greatest_score;
}

/// The share of a standard normal distribution that lies below `score`, and its density there.
double normal_share(double score);
double normal_density(double score);

/// Ascending shares of g_max. Conductance is linear in the score between them and beyond the
/// last, and is clipped at zero.
using Quantiles = std::array<double, quantile_count>;

struct MeanAndSd {
  double mean = 0;
  double sd = 0;
};

MeanAndSd mean_and_sd(const Quantiles& quantiles);
/// Shifts and stretches quantiles that have the moments `from`.
Quantiles rescaled(Quantiles quantiles, MeanAndSd from, MeanAndSd to);
/// `first` at a share of 0, and `second` at 1.
Quantiles blended(Quantiles first, const Quantiles& second, double share);

/// A place in an ascending list: `share` of the way from entry `below` to entry `above`.
struct Bracket {
  std::size_t below = 0;
  std::size_t above = 0;
  double share = 0;
};

/// Beyond the list, it is at the nearer end.
Bracket bracket_of(const std::vector<double>& ascending, double value);

struct Distribution {
  static constexpr std::size_t most_targets = 128;
  static constexpr std::size_t most_ages = 15;  ///< A cell's history then takes four draws.

  std::vector<double> targets;  ///< Ascending shares of g_max.
  std::vector<double> ages_s;   ///< Ascending from 0.
  /// Of a cell's normal scores at each age and the next.
  std::vector<double> correlations;
  std::vector<Quantiles> quantiles;  ///< For each target in turn, at each age.
};

/// Throws an InputError that says what is wrong with it.
void validate(const Distribution& distribution);

/// A Distribution at one age.
class AgedDistribution {
 public:
  AgedDistribution(const Distribution& distribution, double first_read_s, double age_s);

  /// Between two ages, each quantile is linear in the logarithm of time. Beyond the last, the shape
  /// stays, and the mean and the variance keep their slopes, although the variance never falls.
  Quantiles quantiles(std::size_t target) const;

  /// A cell has a standard normal draw for each age of the table, and its score at this age is
  /// their sum with these weights. Its scores at the table's ages form a Markov chain. The chain is
  /// built by bisection, so that few of the weights differ from 0.
  std::vector<double> history_weights() const;

 private:
  const Distribution& distribution_;
  std::vector<double> log_times_;
  double log_time_;
  Bracket bracket_;
};

/// The time scale on which ages are interpolated: ln(age + t), where t is the time of the first
/// read, or a tenth of the second age if that is less.
double log_time_of(const Distribution& distribution, double first_read_s, double age_s);

}  // namespace hdxbar
