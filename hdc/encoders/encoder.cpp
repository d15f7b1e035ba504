#include "hdc/encoders/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"

namespace hdxbar {

void check_width(const Encoder& encoder, std::size_t found) {
  const auto* binary = std::get_if<BinaryEncoder>(&encoder);
  const std::size_t width =
      binary == nullptr ? std::get<CosineEncoder>(encoder).base.rows() : binary->low.size();
  if (kind_of(encoder) == EncoderKind::spatio_temporal) {
    if (found % width != 0 || found / width < binary->ngram) {
      throw InputError(fmt::format(
          "the samples have {} numbers each, but the model takes {} or more steps of {} channels",
          found, binary->ngram, width));
    }
  } else if (found != width) {
    throw InputError(
        fmt::format("the samples have {} features, but the model takes {}", found, width));
  }
}

void check_samples(const Encoder& encoder, const Samples& samples) {
  if (samples.size() == 0) return;
  const EncoderKind kind = kind_of(encoder);
  require(samples.texts.empty() != (kind == EncoderKind::ngram),
          fmt::format("the {} encoder cannot take {}", name_of(kind, encoder_names),
                      samples.texts.empty() ? "numbers" : "text"));
  if (kind == EncoderKind::ngram) return;
  check_width(encoder, samples.features.columns());
  check_finite(samples);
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

BitMatrix encode(const Encoder& encoder, const Samples& samples) {
  check_samples(encoder, samples);
  if (const auto* cosine = std::get_if<CosineEncoder>(&encoder)) {
    return encode(*cosine, samples.features);
  }
  const auto& binary = std::get<BinaryEncoder>(encoder);
  return encode(binary, make_term_table(binary), samples);
}

std::size_t dimensions_of(const Encoder& encoder) {
  const auto* binary = std::get_if<BinaryEncoder>(&encoder);
  return binary == nullptr ? std::get<CosineEncoder>(encoder).base.columns()
                           : binary->items.dimensions();
}

EncoderKind kind_of(const Encoder& encoder) {
  const auto* binary = std::get_if<BinaryEncoder>(&encoder);
  return binary == nullptr ? EncoderKind::cosine : binary->kind;
}

EncoderKind resolve_encoder(EncoderKind wanted, SampleKind samples) {
  const bool text = samples == SampleKind::text;
  const bool signal = samples == SampleKind::signal;
  if (wanted == EncoderKind::automatic) {
    if (text) return EncoderKind::ngram;
    return signal ? EncoderKind::spatio_temporal : EncoderKind::cosine;
  }
  const auto refuse = [&](std::string_view found, std::string_view fitting) {
    return InputError(fmt::format("hdc.encoder is {}, but the samples are {}; {} would do",
                                  name_of(wanted, encoder_names), found, fitting));
  };
  if (text && wanted != EncoderKind::ngram) throw refuse("texts", "ngram");
  if (signal && wanted == EncoderKind::ngram) {
    throw refuse("signals", "spatio-temporal, cosine or id-level");
  }
  if (!text && !signal && wanted != EncoderKind::cosine && wanted != EncoderKind::id_level) {
    throw refuse("rows of features", "cosine or id-level");
  }
  return wanted;
}

}  // namespace hdxbar
