#include "sim/settings/hdc_settings.hpp"

#include <optional>
#include <string>
#include <vector>

#include "workloads/text.hpp"

namespace hdxbar {
namespace {

template <std::size_t count>
std::vector<std::string> listed(const std::array<const char*, count>& names) {
  return {names.begin(), names.end()};
}

/// A number from 0 to `most`, or "auto" for none.
Setting& declare_chosen(SettingTable& table, std::string key, std::optional<double>& field,
                        double most, std::string description) {
  return table.add(
      {.key = std::move(key),
       .description = std::move(description),
       .accepts = "auto, or 0 to " + format_quantity(most, Unit::none),
       .parse =
           [&field, most](std::string_view text) {
             const std::optional<double> number = parse_quantity(text, Unit::none);
             const bool fits = number ? *number >= 0 && *number <= most : folded(text) == "auto";
             if (fits) field = number;
             return fits;
           },
       .value = [&field] { return field ? SettingValue(*field) : SettingValue("auto"); }});
}

void declare_base(SettingTable& table, ModelOptions& options) {
  const bool learned = options.base == BaseKind::learned;
  constexpr auto not_learned = "hdc.base is random";

  table.choice("hdc.base", options.base, listed(base_names),
               "Whether the cosine encoder's base is drawn, or trained under the chip's noise");
  table
      .integer(
          "hdc.base_bits", options.base_bits, {0, max_base_bits},
          "The bits of a learned base's weights; 0 for analog ones, and 2 or 4 on the digital chip")
      .acts_if(learned, not_learned);
  declare_chosen(table, "hdc.input_noise", options.input_noise, 10,
                 "The noise that is added to a sample while a base is learnt, as a share of its "
                 "length; auto chooses it on the training data")
      .acts_if(learned, not_learned);
}

void declare_encoder(SettingTable& table, ModelOptions& options) {
  const auto may_be = [&](EncoderKind kind) {
    return options.encoder == EncoderKind::automatic || options.encoder == kind;
  };
  const bool cosine = may_be(EncoderKind::cosine);
  const bool text = may_be(EncoderKind::ngram);
  const bool signal = may_be(EncoderKind::spatio_temporal);
  constexpr auto not_cosine = "hdc.encoder is not cosine";
  constexpr auto not_text = "hdc.encoder is not ngram";

  table
      .integer("hdc.dimensions", options.dimensions, {1, max_dimensions},
               "Components of a hypervector. A factorizer has 1024 unless this is set")
      .acts_if(options.encoder != EncoderKind::given, "the given vectors have their own");
  table.choice("hdc.encoder", options.encoder, listed(encoder_names),
               "How a sample becomes a hypervector; auto takes cosine for features, ngram for "
               "text and spatio-temporal for signals. With given, the samples are hypervectors");
  table
      .quantity("hdc.bandwidth", options.bandwidth, Unit::none, {0, 1000},
                "Radians that a typical sample turns the cosine by; 0 chooses it on the "
                "training data")
      .acts_if(cosine, not_cosine);
  table
      .choice("hdc.scaling", options.scaling, listed(scaling_names),
              "The spread that each feature is divided by, or its ranks; auto chooses on the "
              "training data")
      .acts_if(cosine, not_cosine);
  table
      .quantity("hdc.density", options.density, Unit::fraction, {0, 1},
                "The share of a random base's weights that are not 0; 0 chooses between all and "
                "about two for each dimension, on the training data")
      .acts_if(cosine, not_cosine)
      .acts_if(options.base == BaseKind::random, "hdc.base is learned");
  table
      .integer("hdc.levels", options.levels, {2, max_levels},
               "Level hypervectors between a channel's least and greatest training value")
      .acts_if(signal || may_be(EncoderKind::id_level),
               "hdc.encoder is neither id-level nor spatio-temporal");
  table
      .integer("hdc.ngram", options.ngram, {1, max_ngram},
               "Symbols, or time steps, that are bound into one n-gram")
      .acts_if(text || signal, "hdc.encoder is neither ngram nor spatio-temporal");
  table
      .choice("hdc.binding", options.binding, listed(binding_names),
              "Whether an n-gram of text is the XOR of its symbols, or two of its minterms")
      .acts_if(text, not_text);
  table
      .integer("hdc.piece_length", options.piece_length, {16, 1'000'000},
               "Bytes in each of the pieces that a long training text is cut into")
      .acts_if(text, not_text);
}

void declare_trainer(SettingTable& table, ModelOptions& options) {
  const bool for_cells = options.weight_levels != 0 || options.weight_noise > 0;
  const bool iterates = options.trainer != Trainer::single_pass;
  const bool descends =
      iterates || (options.weight_noise > 0 && options.tune) || options.base == BaseKind::learned;
  constexpr auto one_pass = "hdc.trainer is single-pass";

  table.choice("hdc.trainer", options.trainer, listed(trainer_names),
               "How the class vectors are learnt; auto takes mass, or margin for a learned base");
  table
      .integer("hdc.epochs", options.epochs, {0, 10'000},
               "Passes over the training samples; 0 takes 30, or fewer if trials on the training "
               "data do better, and 20 to 200 for a learned base")
      .acts_if(descends, one_pass);
  table
      .integer("hdc.batch", options.batch, {0, 256},
               "Samples between two updates of the model; 0 takes 32, more above 128 classes, and "
               "128 for a learned base")
      .acts_if(descends, one_pass);
  table
      .quantity(
          "hdc.learning_rate", options.learning_rate, Unit::none, {0, 1000},
          "The size of the trainer's updates; 0 takes 1 for retrain, and 3 for mass and margin")
      .acts_if(iterates, one_pass);
  declare_chosen(table, "hdc.regularisation", options.regularisation, 10,
                 "The ridge penalty on the class vectors; 0 gives the trainer's plain rule, and "
                 "auto chooses it on the training data")
      .acts_if(iterates, one_pass)
      .acts_if(!learns_jointly(options) || options.cascade == CascadeKind::balanced ||
                   options.cascade == CascadeKind::waterfall,
               "the class vectors are learnt with the base, under hdc.input_noise");
  table
      .flag("hdc.tune", options.tune,
            "Choose the levels of the weights so that their rounding errors cancel in the "
            "scores; false takes the nearest levels, and turns hdc.train_for_noise off")
      .acts_if(for_cells, "the weights are real numbers");
  table
      .choice("hdc.similarity", options.similarity, listed(similarity_names),
              "Whether a binary model counts the bits that agree, or those set in both vectors")
      .acts_if(options.weight_levels == 2, "the weights are not binary");
}

void declare_cascade(SettingTable& table, ModelOptions& options) {
  const bool waterfall = options.cascade == CascadeKind::waterfall;
  constexpr auto not_waterfall = "hdc.cascade is not waterfall";

  table.choice("hdc.cascade", options.cascade, listed(cascade_names),
               "The tree that spares a query most comparisons, or the stages that spare it most "
               "dimensions; it is left out where validation shows no gain");
  table
      .quantity(
          "hdc.validation", options.validation, Unit::fraction, {0.01, 0.5},
          "The share of the training samples on which a cascade, or a learned base, is judged")
      .acts_if(options.cascade != CascadeKind::none || options.base == BaseKind::learned,
               "hdc.cascade is none");
  table
      .quantity("hdc.threshold", options.threshold, Unit::fraction, {0, 1},
                "The loss of validation accuracy at which a waterfall stops merging")
      .acts_if(waterfall, not_waterfall);
  table
      .integer("hdc.proxies", options.proxies, {0, 1000},
               "How many second chances a waterfall tries for misrouted classes")
      .acts_if(waterfall, not_waterfall);
  table
      .quantity("hdc.tolerance", options.tolerance, Unit::fraction, {0, 1},
                "The accuracy that a progressive search may be expected to lose")
      .acts_if(options.cascade == CascadeKind::progressive, "hdc.cascade is not progressive");
}

}  // namespace

void declare_settings(SettingTable& table, ModelOptions& options) {
  declare_encoder(table, options);
  declare_base(table, options);
  declare_trainer(table, options);
  declare_cascade(table, options);
}

}  // namespace hdxbar
