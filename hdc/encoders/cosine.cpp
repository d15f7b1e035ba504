#include "hdc/encoders/cosine.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hdc/parallel.hpp"
#include "hdc/record.hpp"
#include "hdc/simd/bits.hpp"
#include "hdc/training/bandwidth.hpp"

namespace hdxbar {
namespace {

constexpr float base_cut = 3;
constexpr int input_peak = 32767;

struct FeatureMoments {
  std::vector<double> mean;
  std::vector<double> variance;
  std::vector<double> within;  ///< The variance around the mean of a sample's own class.
};

FeatureMoments moments_of(const Samples& train, std::span<const Fence> fences) {
  const std::size_t width = train.features.columns();
  const auto count = static_cast<double>(train.size());
  const std::size_t classes = std::ranges::max(train.labels) + 1;
  std::vector<double> members(classes);
  Matrix<double> class_sums(classes, width);
  std::vector<double> squares(width);
  // Measuring from the first sample keeps a large offset from cancelling the variance away.
  std::vector<float> origin(width);
  for (std::size_t f = 0; f < width; ++f) origin[f] = fences[f].hold(train.features(0, f));
  for (std::size_t i = 0; i < train.size(); ++i) {
    ++members[train.labels[i]];
    for (std::size_t f = 0; f < width; ++f) {
      const double value = double{fences[f].hold(train.features(i, f))} - origin[f];
      class_sums(train.labels[i], f) += value;
      squares[f] += value * value;
    }
  }
  FeatureMoments moments;
  for (std::size_t f = 0; f < width; ++f) {
    double sum = 0;
    double explained = 0;
    for (std::size_t k = 0; k < classes; ++k) {
      sum += class_sums(k, f);
      explained += class_sums(k, f) * class_sums(k, f) / std::max(members[k], 1.0);
    }
    moments.mean.push_back(origin[f] + sum / count);
    moments.variance.push_back(std::max(0.0, squares[f] - sum * sum / count) / count);
    moments.within.push_back(std::max(0.0, squares[f] - explained) / count);
  }
  return moments;
}

void encode_block(const CosineEncoder& encoder, const Matrix<float>& features, Range block,
                  BitMatrix& queries) {
  const std::size_t width = features.columns();
  const auto [codes, factors] = input_codes(encoder, features, block);
  std::vector<const std::int16_t*> inputs(block.size());
  std::vector<Word*> outputs(block.size());
  for (std::size_t i = 0; i < block.size(); ++i) {
    inputs[i] = codes.row(i).data();
    outputs[i] = queries.row(block.begin + i).data();
  }
  AlignedVector<float> sums(block.size() * panel_columns);
  for (std::size_t panel = 0; panel < encoder.base.panels(); ++panel) {
    multiply_panel(encoder.base, panel, {inputs, input_peak}, {0, width}, sums);
    const Range columns = block_of(panel, panel_columns, queries.dimensions());
    const auto part = [&](std::span<const float> all) {
      return all.empty() ? all : all.subspan(columns.begin, columns.size());
    };
    compare_angles({sums.data(), panel_columns, factors, part(encoder.phase), part(encoder.arc)},
                   outputs, columns.begin);
  }
}

}  // namespace

CosineEncoder draw_cosine_encoder(std::size_t features, std::size_t dimensions,
                                  const RandomStream& random) {
  CosineEncoder encoder{.base = {features, dimensions}, .phase = std::vector<float>(dimensions)};
  const RandomStream base = random.fork("base");
  parallel_for(encoder.base.panels(), [&](std::size_t panel) {
    std::vector<float> values(features * panel_columns);
    base.normals(panel, values);
    const std::size_t used = block_of(panel, panel_columns, dimensions).size();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = i % panel_columns < used ? std::clamp(values[i], -base_cut, base_cut) : 0;
    }
    encoder.base.write(panel, 0, values, drawn_base_sd);
  });
  random.fork("phase").uniforms(0, encoder.phase);
  for (float& phase : encoder.phase) phase = std::min(std::floor(phase * 256), 255.0F) / 256;
  return encoder;
}

void fit_scale(CosineEncoder& encoder, const Samples& train, Scaling scaling) {
  encoder.fences = find_fences(train.features.values(), train.features.columns(), train.labels);
  const FeatureMoments moments = moments_of(train, encoder.fences);
  if (std::ranges::all_of(encoder.fences, &Fence::is_open)) encoder.fences.clear();
  const std::size_t width = moments.mean.size();
  std::vector<double> weight(width);  // The square of the scale, up to a common factor.
  double squared_length = 0;
  for (std::size_t f = 0; f < width; ++f) {
    const double variance = moments.variance[f];
    if (variance == 0) continue;  // Training says nothing about this feature.
    weight[f] = 1;
    if (scaling == Scaling::per_feature) weight[f] /= variance;
    // The floor keeps a feature that is constant within each class from drowning all others.
    if (scaling == Scaling::within_class) weight[f] /= moments.within[f] + variance / 50;
    squared_length += weight[f] * variance;
  }
  encoder.centre.assign(moments.mean.begin(), moments.mean.end());
  encoder.scale.assign(width, 0);
  for (std::size_t f = 0; f < width; ++f) {
    if (weight[f] == 0) continue;
    encoder.scale[f] = static_cast<float>(std::min(std::sqrt(weight[f] / squared_length), 1e30));
  }
}

void set_bandwidth(CosineEncoder& encoder, double radians) {
  encoder.gain = static_cast<float>(radians / (2 * std::numbers::pi * drawn_base_sd));
}

void standardise(const CosineEncoder& encoder, std::span<const float> features,
                 std::span<float> out) {
  // Far beyond any useful angle, and small enough that no later product overflows.
  constexpr double limit = 1e15;
  for (std::size_t f = 0; f < features.size(); ++f) {
    const double held = encoder.fences.empty() ? features[f] : encoder.fences[f].hold(features[f]);
    const double value = (held - encoder.centre[f]) * encoder.scale[f];
    out[f] = static_cast<float>(std::clamp(value, -limit, limit));
  }
}

InputCodes input_codes(const CosineEncoder& encoder, const Matrix<float>& features, Range rows) {
  std::vector<float> standard(features.columns());
  InputCodes inputs{{rows.size(), round_up(features.columns(), 2)},
                    std::vector<float>(rows.size())};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    standardise(encoder, features.row(rows.begin + i), standard);
    inputs.gains[i] = encoder.gain * quantise(standard, input_peak, inputs.codes.row(i));
  }
  return inputs;
}

void activate(const CosineEncoder& encoder, std::span<const float> sums, float factor,
              std::span<const float> phase, std::span<Word> bits) {
  Word* const query = bits.data();
  compare_angles({sums.data(), 0, {&factor, 1}, phase, encoder.arc}, {&query, 1}, 0);
}

BitMatrix encode(const CosineEncoder& encoder, const Matrix<float>& features) {
  BitMatrix queries(features.rows(), encoder.base.columns());
  parallel_blocks(features.rows(), 64,
                  [&](Range block) { encode_block(encoder, features, block, queries); });
  return queries;
}

CosineEncoder fit_cosine(const EncoderTask& task) {
  const auto& [schema, train, options, random, progress, record] = task;
  const auto [scaling, bandwidth] =
      choose_scale(schema, train, options, random.fork("choice"), progress);
  CosineEncoder encoder = draw_cosine_encoder(train.features.columns(), options.dimensions, random);
  fit_scale(encoder, train, scaling);
  set_bandwidth(encoder, bandwidth);
  record.scaling = scaling;
  record.bandwidth = bandwidth;
  return encoder;
}

EncoderShape encoder_shape(const CosineEncoder& encoder) {
  return {.kind = EncoderKind::cosine,
          .dimensions = encoder.base.columns(),
          .items = encoder.base.rows(),
          .width = encoder.base.rows()};
}

BitMatrix encode_samples(const CosineEncoder& encoder, const Samples& samples) {
  return encode(encoder, samples.features);
}

}  // namespace hdxbar
