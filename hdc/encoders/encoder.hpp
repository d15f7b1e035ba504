// Any encoder: what turns samples into binary hypervectors.
#pragma once

#include <cstddef>
#include <variant>

#include "hdc/encoders/binary.hpp"
#include "hdc/encoders/cosine.hpp"
#include "hdc/matrix.hpp"
#include "hdc/options.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

using Encoder = std::variant<CosineEncoder, BinaryEncoder>;

/// A query in each row. Throws an InputError if the samples are not of the encoder's shape.
BitMatrix encode(const Encoder& encoder, const Samples& samples);

/// Throws an InputError if the samples are not of the encoder's shape.
void check_samples(const Encoder& encoder, const Samples& samples);

/// Likewise, for samples of `found` numbers each.
void check_width(const Encoder& encoder, std::size_t found);
/// Throws an InputError that names the first feature that is not a finite number.
void check_finite(const Samples& samples);

std::size_t dimensions_of(const Encoder& encoder);
EncoderKind kind_of(const Encoder& encoder);

/// What `wanted` means for such samples; never `automatic`. Throws an InputError if they do not
/// fit.
EncoderKind resolve_encoder(EncoderKind wanted, SampleKind samples);

}  // namespace hdxbar
