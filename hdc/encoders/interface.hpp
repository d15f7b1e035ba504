// What an encoder must provide. The table in encoder.cpp lists those that exist.
#pragma once

#include <concepts>
#include <cstddef>

#include "hdc/io/array.hpp"
#include "hdc/matrix.hpp"
#include "hdc/options.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

class ArrayReader;
class ImageSet;
class RandomStream;

/// What the rest of the engine knows of a fitted encoder.
struct EncoderShape {
  EncoderKind kind = EncoderKind::cosine;
  std::size_t dimensions = 0;
  std::size_t items = 0;  ///< The hypervectors that it stores.
  /// How it sees a sample. To an encoder of `features`, a signal's window is one long row.
  SampleKind input = SampleKind::features;
  std::size_t width = 0;        ///< Numbers in a row, or in one time step of a signal.
  std::size_t least_steps = 1;  ///< Of a signal.
  QueryCode code = {};
};

/// What an encoder is fitted to.
struct EncoderTask {
  const Schema& schema;
  const Samples& train;
  const ModelOptions& options;  ///< With nothing left to choose.
  const RandomStream& random;
};

/// An encoder is a plain struct with these four free functions.
template <class T>
concept Encodes =
    requires(const T& encoder, const Samples& samples, NamedArrays& arrays, ImageSet& images) {
      { encoder_shape(encoder) } -> std::same_as<EncoderShape>;
      // A query in each row. The samples have been checked against the shape.
      { encode_samples(encoder, samples) } -> std::same_as<BitMatrix>;
      // Its part of a model file.
      add_arrays(encoder, arrays);
      // Its memories for an RTL test bench, the samples as its inputs, and its part of the bench.
      add_images(encoder, samples, images);
    };

}  // namespace hdxbar
