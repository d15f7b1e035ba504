// A design checks its settings, plans a chip for a model, and builds that chip's blocks. This
// header is free of SystemC.
#pragma once

#include <any>
#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "hdc/progress.hpp"
#include "sim/blocks/plan.hpp"

namespace hdxbar {

/// Keeps what took long to make, for further plans of the same model.
class Memo {
 public:
  /// What `make()` gave at the first call with this key.
  template <class Make>
  auto get(const std::string& key, const Make& make) {
    using Value = std::shared_ptr<const decltype(make())>;
    if (!values_.contains(key)) values_[key] = Value(new auto(make()));
    return std::any_cast<Value>(values_[key]);
  }

 private:
  std::map<std::string, std::any> values_;
};

/// What a chip is to do. All of it must outlive the plan.
struct Application {
  const Model& model;
  const Samples& calibration;  ///< From calibration_samples(), for the ranges of the ADCs.
  // For a design that needs a model of its own.
  const Samples& train;
  Memo& memo;
  Progress progress = no_progress;
};

/// What is known of a model before it is trained.
struct ModelOutline {
  EncoderKind encoder = EncoderKind::cosine;
  std::size_t dimensions = 0;
  std::size_t levels = 0;           ///< Of a weight; 0 for real ones.
  int base_peak = drawn_base_peak;  ///< The greatest code in a cosine encoder's base.
};

ModelOutline outline_of(const Model& model);

/// The options for a model with this encoder: given vectors leave a chip nothing to encode.
HardwareOptions for_encoder(HardwareOptions options, EncoderKind encoder);

/// Throws an InputError if the design cannot hold such a model, or its settings cannot hold
/// together.
void validate_design(const HardwareOptions& options, const ModelOutline& model);

/// Validates the design, and maps the model onto it.
ChipPlan plan_chip(const Application& application, const HardwareOptions& options);

/// A fixed random choice of training samples, with long texts cut to the size of a query.
Samples calibration_samples(const Samples& train, const ModelOptions& options);

namespace hw {

class Chip;

/// A planned design. It holds what all its chips share.
class Design {
 public:
  Design() = default;
  Design(const Design&) = delete;
  Design& operator=(const Design&) = delete;
  virtual ~Design() = default;

  virtual void build(Chip& chip) const = 0;
};

// Each design has one file with these two functions, and a line in design.cpp.
void validate_pcm(const HardwareOptions& options, const ModelOutline& model);
ChipPlan plan_pcm(const Application& application, const HardwareOptions& options);
void validate_digital(const HardwareOptions& options, const ModelOutline& model);
ChipPlan plan_digital(const Application& application, const HardwareOptions& options);

/// The options that act on a digital chip, with all others as good as absent.
HardwareOptions digital_options(const HardwareOptions& options);

}  // namespace hw
}  // namespace hdxbar
