// The encoder of samples that are hypervectors already: it only rounds them to the bits of a query.
#pragma once

#include <cstddef>
#include <vector>

#include "hdc/encoders/interface.hpp"

namespace hdxbar {

/// One bit is set where a component is above its centre. For more, the vector less its centre is
/// brought to a root mean square of 1, and rounded to the code.
struct GivenEncoder {
  std::size_t dimensions = 0;
  std::vector<float> centre;  ///< Empty for 0 throughout.
  QueryCode code;

  bool operator==(const GivenEncoder&) const = default;
};

/// Vectors without a negative component have no signs, so only those get a centre: a half if they
/// are bits, and otherwise their mean.
GivenEncoder fit_given(const EncoderTask& task);

/// The encoder for queries of so many bits, with the step that rounds `samples` best.
GivenEncoder with_query_bits(GivenEncoder encoder, std::size_t bits, const Samples& samples);

/// What a vector is divided by before it is rounded, so that its scores are in its own units again
/// when multiplied by this. For one bit it is the mean magnitude, at which signs are nearest to it.
float size_of_vector(const GivenEncoder& encoder, std::span<const float> vector);

GivenEncoder read_given(ArrayReader& reader, EncoderKind kind, std::size_t dimensions);

EncoderShape encoder_shape(const GivenEncoder& encoder);
BitMatrix encode_samples(const GivenEncoder& encoder, const Samples& samples);
void add_arrays(const GivenEncoder& encoder, NamedArrays& arrays);
void add_images(const GivenEncoder& encoder, const Samples& golden, ImageSet& images);

}  // namespace hdxbar
