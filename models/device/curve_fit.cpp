#include "models/device/curve_fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <functional>

#include "models/device/fit_levels.hpp"

namespace hdxbar {
namespace {

using Points = std::span<const CurvePoint>;

/// Weighted least squares for a polynomial in `argument(x)`.
Eigen::VectorXd regress(Points points, Eigen::Index terms,
                        const std::function<double(double)>& argument,
                        const std::function<double(double)>& response, double least_y) {
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(terms, terms);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(terms);
  for (const auto& [x, y] : points) {
    Eigen::VectorXd powers(terms);
    for (Eigen::Index i = 0; i < terms; ++i)
      powers[i] = std::pow(argument(x), static_cast<double>(i));
    const double weight = 1 / std::pow(std::max(y, least_y), 2);
    normal += weight * powers * powers.transpose();
    right += weight * response(y) * powers;
  }
  return normal.ldlt().solve(right);
}

double mean_y(Points points) {
  double sum = 0;
  for (const CurvePoint& point : points) sum += point.y;
  return sum / static_cast<double>(points.size());
}

/// Holds the curve to the levels of the points on either side of its sloping part.
void clip_to_ends(Curve& curve, Points points, std::size_t begin, std::size_t end) {
  const double first = begin > 0 ? mean_y(points.first(begin)) : value_at(curve, points.front().x);
  const double last =
      end < points.size() ? mean_y(points.subspan(end)) : value_at(curve, points.back().x);
  curve.least = std::min(first, last);
  curve.most = std::max(first, last);
}

/// To five digits, which is more than any estimate has.
Curve rounded(Curve curve) {
  const auto round = [](double& value) { value = rounded_to(5, value); };
  std::ranges::for_each(curve.poly, round);
  for (double* value :
       {&curve.offset, &curve.log, &curve.factor, &curve.power, &curve.least, &curve.most})
    round(*value);
  return curve;
}

class CurveSelection {
 public:
  explicit CurveSelection(Points points)
      : points_(points), least_y_(std::max(mean_y(points) / 4, 1e-12)) {}

  double least_y() const { return least_y_; }
  const Curve& best() const { return best_; }

  void consider(const Curve& curve, std::size_t parameters) {
    double squares = 0;
    for (const auto& [x, y] : points_)
      squares += std::pow((value_at(curve, x) - y) / std::max(y, least_y_), 2);
    // A parameter must pay for itself against errors of 2%, which estimates rarely beat.
    const double score = squares + 2 * 0.02 * 0.02 * static_cast<double>(parameters);
    if (score < least_score_) best_ = curve;
    least_score_ = std::min(least_score_, score);
  }

 private:
  Points points_;
  double least_y_;
  double least_score_ = HUGE_VAL;
  Curve best_;
};

}  // namespace

Curve fit_curve(Points points) {
  const auto same = [](double value) { return value; };
  const auto logarithm = [](double value) { return std::log(std::max(value, Curve::least_x)); };
  CurveSelection selection(points);
  for (std::size_t terms = 1; terms <= std::min<std::size_t>(4, points.size()); ++terms) {
    Curve curve;
    std::ranges::copy(
        regress(points, static_cast<Eigen::Index>(terms), same, same, selection.least_y()),
        curve.poly.begin());
    if (terms > 1 && points.front().x > 0) {
      curve.offset = std::max(0.0, value_at(curve, points.front().x));
      curve.knee = points.front().x;
    }
    selection.consider(curve, terms);
  }
  for (std::size_t begin = points.front().x > 0 ? 0 : 1; begin < points.size(); ++begin) {
    for (std::size_t end = begin + 2; end <= points.size(); ++end) {
      const Points sloping = points.subspan(begin, end - begin);
      const std::size_t parameters = 2 + (begin > 0 ? 1 : 0) + (end < points.size() ? 1 : 0);
      const Eigen::VectorXd line = regress(sloping, 2, logarithm, same, selection.least_y());
      const Eigen::VectorXd law = regress(sloping, 2, logarithm, logarithm, 1e6);  // Unweighted.
      for (Curve curve :
           {Curve{.knee = Curve::unbounded, .offset = line[0], .log = line[1]},
            Curve{.knee = Curve::unbounded, .factor = std::exp(law[0]), .power = law[1]}}) {
        clip_to_ends(curve, points, begin, end);
        selection.consider(curve, parameters);
      }
    }
  }
  return rounded(selection.best());
}

Curve fit_offset(Points points, std::span<const double> standard_errors) {
  const auto same = [](double value) { return value; };
  Curve best;
  double least_score = HUGE_VAL;
  for (std::size_t terms = 0; terms <= std::min<std::size_t>(4, points.size()); ++terms) {
    Curve curve;
    if (terms > 0) {  // Unweighted.
      std::ranges::copy(regress(points, static_cast<Eigen::Index>(terms), same, same, 1e6),
                        curve.poly.begin());
    }
    // A term must be worth three standard errors.
    double score = 9 * static_cast<double>(terms);
    for (std::size_t i = 0; i < points.size(); ++i)
      score += std::pow((value_at(curve, points[i].x) - points[i].y) / standard_errors[i], 2);
    if (score < least_score) best = curve;
    least_score = std::min(least_score, score);
  }
  return rounded(best);
}

}  // namespace hdxbar
