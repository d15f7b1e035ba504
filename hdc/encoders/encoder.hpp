// Any encoder: what turns samples into hypervectors.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "hdc/encoders/binary.hpp"
#include "hdc/encoders/cosine.hpp"
#include "hdc/encoders/interface.hpp"

namespace hdxbar {

/// A value that holds any struct that `Encodes`. Copies share it, and nothing can change it.
class Encoder {
 public:
  Encoder() : Encoder(CosineEncoder()) {}
  template <Encodes T>
  Encoder(T encoder) : held_(std::make_shared<const Holder<T>>(std::move(encoder))) {}

  /// Null if it holds another type.
  template <Encodes T>
  const T* as() const {
    const auto* holder = dynamic_cast<const Holder<T>*>(held_.get());
    return holder == nullptr ? nullptr : &holder->value;
  }

  EncoderShape shape() const { return held_->shape(); }
  void to_arrays(NamedArrays& arrays) const { held_->to_arrays(arrays); }
  /// `golden` must have passed check_samples().
  void to_images(const Samples& golden, ImageSet& images) const {
    held_->to_images(golden, images);
  }

  bool operator==(const Encoder& other) const { return held_->equals(other); }

 private:
  friend BitMatrix encode(const Encoder& encoder, const Samples& samples);

  struct Held {
    virtual ~Held() = default;
    virtual EncoderShape shape() const = 0;
    virtual BitMatrix encode(const Samples& samples) const = 0;
    virtual void to_arrays(NamedArrays& arrays) const = 0;
    virtual void to_images(const Samples& golden, ImageSet& images) const = 0;
    virtual bool equals(const Encoder& other) const = 0;
  };

  template <class T>
  struct Holder final : Held {
    explicit Holder(T encoder) : value(std::move(encoder)) {}

    EncoderShape shape() const override { return encoder_shape(value); }
    BitMatrix encode(const Samples& samples) const override {
      return encode_samples(value, samples);
    }
    void to_arrays(NamedArrays& arrays) const override { add_arrays(value, arrays); }
    void to_images(const Samples& golden, ImageSet& images) const override {
      add_images(value, golden, images);
    }
    bool equals(const Encoder& other) const override {
      const T* same = other.as<T>();
      return same != nullptr && *same == value;
    }

    T value;
  };

  std::shared_ptr<const Held> held_;
};

/// A line of the table of encoders: what is known of a kind before one has been fitted.
struct EncoderType {
  EncoderKind kind = EncoderKind::cosine;
  std::vector<SampleKind> takes;  ///< The first is the `input` of its shape.
  double item_bytes = 0;    ///< Of memory, for each dimension of each hypervector that it stores.
  bool has_levels = false;  ///< Whether `hdc.levels` more of those follow the features' own.
  std::function<Encoder(const EncoderTask&)> fit;
  /// The inverse of to_arrays(). Throws an InputError that names an array that will not do.
  std::function<Encoder(ArrayReader&, EncoderKind, std::size_t dimensions)> read;
};

/// `kind` is not `automatic`.
const EncoderType& encoder_type(EncoderKind kind);

/// What `wanted` means for such samples; never `automatic`. Throws an InputError if they do not
/// fit.
EncoderKind resolve_encoder(EncoderKind wanted, SampleKind samples);
/// The same for the options' encoder. With a learned base, `automatic` is the cosine if that fits.
EncoderKind resolve_encoder(const ModelOptions& options, SampleKind samples);

/// A query in each row. Throws an InputError if the samples are not of the encoder's shape.
BitMatrix encode(const Encoder& encoder, const Samples& samples);

/// Throws an InputError if the samples are not of the encoder's shape.
void check_samples(const Encoder& encoder, const Samples& samples);

/// Likewise, for samples of `found` numbers each.
void check_width(const Encoder& encoder, std::size_t found);
/// Throws an InputError that names the first feature that is not a finite number.
void check_finite(const Samples& samples);

inline std::size_t dimensions_of(const Encoder& encoder) { return encoder.shape().dimensions; }
inline EncoderKind kind_of(const Encoder& encoder) { return encoder.shape().kind; }

}  // namespace hdxbar
