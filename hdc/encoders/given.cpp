#include "hdc/encoders/given.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hdc/error.hpp"
#include "hdc/exchange/array_reader.hpp"
#include "hdc/exchange/images.hpp"
#include "hdc/parallel.hpp"
#include "hdc/simd/bits.hpp"

namespace hdxbar {
namespace {

std::vector<float> centred(const GivenEncoder& encoder, std::span<const float> vector) {
  std::vector<float> values(vector.begin(), vector.end());
  for (std::size_t d = 0; d < encoder.centre.size(); ++d) values[d] -= encoder.centre[d];
  return values;
}

double length_of(std::span<const float> values, std::size_t bits) {
  double sum = 0;
  for (const double value : values) sum += bits == 1 ? std::abs(value) : value * value;
  const double mean = sum / static_cast<double>(values.size());
  return bits == 1 ? mean : std::sqrt(mean);
}

/// At a root mean square of 1.
std::vector<float> normalised(const GivenEncoder& encoder, std::span<const float> vector) {
  std::vector<float> values = centred(encoder, vector);
  if (const double size = length_of(values, 2); size > 0) {
    for (float& value : values) value = static_cast<float>(value / size);
  }
  return values;
}

int nearest_code(float value, const QueryCode& code) {
  const auto full = static_cast<float>(code.full());
  return static_cast<int>(std::lrint(std::clamp(value / code.step, -full, full)));
}

/// The step with the least squared error, from rounding and clipping together.
float best_step(std::span<const float> values, std::size_t bits) {
  float peak = 1;
  for (const float value : values) peak = std::max(peak, std::abs(value));
  const auto error_of = [&](float step) {
    double error = 0;
    for (const float value : values) {
      error += std::pow(value - step * static_cast<float>(nearest_code(value, {bits, step})), 2);
    }
    return error;
  };
  constexpr std::size_t trials = 32;
  std::vector<std::pair<double, float>> errors(trials);
  parallel_for(trials, [&](std::size_t trial) {
    // From the greatest value down to half a typical one.
    const float full = peak * std::pow(0.5F / peak, static_cast<float>(trial) / (trials - 1));
    const float step = full / static_cast<float>(full_code(bits));
    errors[trial] = {error_of(step), step};
  });
  return std::ranges::min(errors).second;
}

}  // namespace

GivenEncoder fit_given(const EncoderTask& task) {
  const Matrix<float>& vectors = task.train.features;
  GivenEncoder encoder{.dimensions = vectors.columns()};
  if (std::ranges::all_of(vectors.values(), [](float x) { return x == 0 || x == 1; })) {
    encoder.centre.assign(encoder.dimensions, 0.5F);
  } else if (std::ranges::min(vectors.values()) >= 0) {
    std::vector<double> sums(encoder.dimensions);
    for (std::size_t i = 0; i < vectors.rows(); ++i) {
      std::ranges::transform(sums, vectors.row(i), sums.begin(), std::plus());
    }
    for (const double sum : sums) {
      encoder.centre.push_back(static_cast<float>(sum / static_cast<double>(vectors.rows())));
    }
  }
  return with_query_bits(std::move(encoder), task.options.query_bits, task.train);
}

GivenEncoder with_query_bits(GivenEncoder encoder, std::size_t bits, const Samples& samples) {
  if (bits == encoder.code.bits) return encoder;
  encoder.code = {bits};
  if (bits == 1) return encoder;
  constexpr std::size_t enough_values = 200'000;
  const std::size_t stride = divide_up(samples.features.values().size(), enough_values);
  std::vector<float> values;
  for (std::size_t i = 0; i < samples.size(); i += stride) {
    std::ranges::copy(normalised(encoder, samples.features.row(i)), std::back_inserter(values));
  }
  encoder.code.step = best_step(values, bits);
  return encoder;
}

float size_of_vector(const GivenEncoder& encoder, std::span<const float> vector) {
  return static_cast<float>(length_of(centred(encoder, vector), encoder.code.bits));
}

EncoderShape encoder_shape(const GivenEncoder& encoder) {
  return {.kind = EncoderKind::given,
          .dimensions = encoder.dimensions,
          .width = encoder.dimensions,
          .code = encoder.code};
}

BitMatrix encode_samples(const GivenEncoder& encoder, const Samples& samples) {
  const QueryCode& code = encoder.code;
  BitMatrix queries(samples.size(), encoder.dimensions, code);
  parallel_for(queries.rows(), [&](std::size_t i) {
    if (code.bits == 1) {
      compare_values(centred(encoder, samples.features.row(i)),
                     std::numeric_limits<float>::denorm_min(), queries.row(i));
      return;
    }
    std::vector<std::int32_t> left;
    left.reserve(encoder.dimensions);
    for (const float value : normalised(encoder, samples.features.row(i))) {
      left.push_back(nearest_code(value, code) + code.lift());
    }
    for (std::size_t bit = 0; bit < code.bits; ++bit) {
      const int below = code.weight(bit) - 1;
      compare_counts(left, below, {}, queries.plane(i, bit));
      for (std::int32_t& rest : left) rest &= below;
    }
  });
  return queries;
}

GivenEncoder read_given(ArrayReader& reader, EncoderKind /*kind*/, std::size_t dimensions) {
  GivenEncoder encoder{.dimensions = dimensions,
                       .code = {reader.integer("query_bits", 1, max_query_bits, 1)}};
  if (reader.has("centre")) encoder.centre = reader.floats("centre", dimensions);
  if (encoder.code.bits > 1) encoder.code.step = reader.floats("query_step", 1)[0];
  require(encoder.code.step >= 1e-9, "array 'query_step' must be positive");
  return encoder;
}

void add_arrays(const GivenEncoder& encoder, NamedArrays& arrays) {
  if (!encoder.centre.empty()) arrays["centre"] = vector_array(encoder.centre);
  if (encoder.code.bits == 1) return;
  arrays["query_bits"] = scalar_array(static_cast<std::int64_t>(encoder.code.bits));
  arrays["query_step"] = scalar_array(encoder.code.step);
}

void add_images(const GivenEncoder& encoder, const Samples& /*golden*/, ImageSet& images) {
  require(encoder.code.bits == 1,
          "the test bench takes queries of one bit; set chip.query_bits = 1");
  images.add_encoder_check("given_check.sv");
}

}  // namespace hdxbar
