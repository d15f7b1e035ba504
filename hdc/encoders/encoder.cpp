#include "hdc/encoders/encoder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "hdc/encoders/given.hpp"
#include "hdc/error.hpp"

namespace hdxbar {
namespace {

/// `automatic` means the first of these that takes the samples.
const std::vector<EncoderType>& encoder_types() {
  using enum EncoderKind;
  using enum SampleKind;
  // A binary item has a bit for each dimension, and encoding makes a table of copies.
  static const std::vector<EncoderType> types{
      {ngram, {text}, 0.5, false, fit_binary, read_binary},
      {spatio_temporal, {signal}, 0.5, true, fit_binary, read_binary},
      {cosine, {features, signal}, 2, false, fit_cosine, read_cosine},
      {id_level, {features, signal}, 0.5, true, fit_binary, read_binary},
      {given, {features}, 0, false, fit_given, read_given},
  };
  return types;
}

}  // namespace

const EncoderType& encoder_type(EncoderKind kind) {
  const auto found = std::ranges::find(encoder_types(), kind, &EncoderType::kind);
  require(found != encoder_types().end(),
          fmt::format("an encoder must be named, and '{}' is none", name_of(kind, encoder_names)));
  return *found;
}

EncoderKind resolve_encoder(EncoderKind wanted, SampleKind samples) {
  std::vector<std::string_view> fitting;
  for (const EncoderType& type : encoder_types()) {
    if (std::ranges::count(type.takes, samples) == 0) continue;
    if (wanted == type.kind || wanted == EncoderKind::automatic) return type.kind;
    fitting.push_back(name_of(type.kind, encoder_names));
  }
  constexpr std::array sample_names{"rows of features", "texts", "signals"};
  throw InputError(fmt::format("hdc.encoder is {}, but the samples are {}; {}{}{} would do",
                               name_of(wanted, encoder_names), name_of(samples, sample_names),
                               fmt::join(fitting.begin(), fitting.end() - 1, ", "),
                               fitting.size() > 1 ? " or " : "", fitting.back()));
}

EncoderKind resolve_encoder(const ModelOptions& options, SampleKind samples) {
  const bool cosine = options.base == BaseKind::learned &&
                      options.encoder == EncoderKind::automatic && samples != SampleKind::text;
  return resolve_encoder(cosine ? EncoderKind::cosine : options.encoder, samples);
}

BitMatrix encode(const Encoder& encoder, const Samples& samples) {
  check_samples(encoder, samples);
  return encoder.held_->encode(samples);
}

void check_samples(const Encoder& encoder, const Samples& samples) {
  if (samples.size() == 0) return;
  const EncoderShape shape = encoder.shape();
  const bool text = shape.input == SampleKind::text;
  require(samples.texts.empty() != text,
          fmt::format("the {} encoder cannot take {}", name_of(shape.kind, encoder_names),
                      text ? "numbers" : "text"));
  if (text) return;
  check_width(encoder, samples.features.columns());
  check_finite(samples);
}

void check_width(const Encoder& encoder, std::size_t found) {
  const EncoderShape shape = encoder.shape();
  if (shape.input == SampleKind::signal) {
    if (found % shape.width != 0 || found / shape.width < shape.least_steps) {
      throw InputError(fmt::format(
          "the samples have {} numbers each, but the model takes {} or more steps of {} channels",
          found, shape.least_steps, shape.width));
    }
  } else if (found != shape.width) {
    throw InputError(
        fmt::format("the samples have {} features, but the model takes {}", found, shape.width));
  }
}

void check_finite(const Samples& samples) {
  const std::span<const float> values = samples.features.values();
  const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  const std::size_t place = bad - values.begin();
  throw InputError(fmt::format("feature {} of sample {} is {}; it must be a finite number",
                               place % samples.features.columns() + 1,
                               place / samples.features.columns() + 1, *bad));
}

}  // namespace hdxbar
