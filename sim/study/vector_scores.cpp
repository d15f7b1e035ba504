#include "sim/study/vector_scores.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "hdc/encoders/given.hpp"
#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "sim/study/chips.hpp"

namespace hdxbar {
namespace {

/// The factor that brings rounded weights nearest to the real ones.
double scale_between(const Matrix<float>& real, const Matrix<float>& rounded) {
  const auto dot = [&](const Matrix<float>& other) {
    return std::inner_product(rounded.values().begin(), rounded.values().end(),
                              other.values().begin(), 0.0, std::plus(),
                              [](double x, double y) { return x * y; });
  };
  const double squares = dot(rounded);
  return squares == 0 ? 1 : dot(real) / squares;
}

}  // namespace

Matrix<double> vector_scores(Matrix<float> vectors, Matrix<float> queries, Settings settings,
                             std::optional<std::size_t> chip, const Progress& progress) {
  require_classifying(settings, "scores()");
  const std::size_t dimensions = vectors.columns();
  require(queries.columns() == dimensions,
          fmt::format("the prototypes have {} components, but the queries have {}", dimensions,
                      queries.columns()));
  require(vectors.rows() <= most_classes && dimensions <= max_dimensions,
          fmt::format("there may be at most {} prototypes of {} components", most_classes,
                      max_dimensions));
  require(settings.hdc.similarity == Similarity::hamming,
          "scores() gives plain products; leave hdc.similarity alone");
  check_finite({.features = vectors});
  Model model{.schema = {.columns = std::vector<Column>(dimensions)},
              .encoder = GivenEncoder{dimensions},
              .cascade = flat_cascade(vectors),
              .record = {.imported = true}};
  for (std::size_t row = 0; row < vectors.rows(); ++row)
    model.schema.classes.push_back(std::to_string(row));
  Samples samples{.features = std::move(queries)};
  samples.labels.resize(samples.size());
  const auto data = std::make_shared<const Dataset>(
      Dataset{.schema = model.schema, .train = samples, .test = samples});
  settings.run.queries = 0;

  Matrix<double> scores;
  with_threads(settings.run.threads, [&] {
    const Subject subject = prepare_subject(settings, data, std::move(model), progress);
    const Cascade& stored = subject.model.cascade;
    scores = chip ? scores_on_chip(subject, settings, *chip, progress).scores
                  : class_scores(stored, vectors.rows(), subject.encoded).scores;
    const double weight_scale =
        scale_between(vectors, (chip && settings.hardware.design == DesignKind::digital
                                    ? plan_for(subject, settings).model->cascade
                                    : stored)
                                   .weights);
    for (std::size_t i = 0; i < scores.rows(); ++i) {
      const double size =
          size_of_vector(*subject.model.encoder.as<GivenEncoder>(), samples.features.row(i));
      for (double& score : scores.row(i)) score *= weight_scale * size;
    }
  });
  return scores;
}

std::optional<std::string> lost_magnitudes_note(const Model& model, const Samples& samples,
                                                const Settings& settings) {
  const auto* given = model.encoder.as<GivenEncoder>();
  if (given == nullptr || given->code.bits > 1 || settings.given.contains("chip.query_bits"))
    return {};
  const std::span<const float> first = samples.features.row(0);
  if (std::set(first.begin(), first.end()).size() <= 2) return {};
  return "The vectors have real components, of which a query keeps only the signs; chip.query_bits "
         "keeps more.";
}

}  // namespace hdxbar
