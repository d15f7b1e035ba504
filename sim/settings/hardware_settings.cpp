#include "sim/settings/hardware_settings.hpp"

#include <algorithm>
#include <array>

#include "models/limits.hpp"
#include "sim/settings/fault_settings.hpp"

namespace hdxbar {
namespace {

constexpr Bounds<double> any_share{0, 1};
constexpr Bounds<double> read_times{1e-12, 1e-3};

/// Which parts the chip has.
struct Parts {
  bool projects;  ///< The cosine encoder's crossbar.
  bool senses;    ///< The binary encoders' item memory.
  bool searches;
  bool wires;   ///< With resistance.
  bool grades;  ///< An array with inputs of several bits.
  Task task;
};

void declare_chip(SettingTable& table, HardwareOptions& options, Parts has) {
  table.choice(
      "chip.design", options.design, {design_names.begin(), design_names.end()},
      "The chip to simulate: with PCM crossbars, or the digital one that results set beside it");
  table.choice("chip.encoder", options.encoder, {"crossbar", "software"},
               "Where samples are encoded. What software does is not charged");
  table.choice("chip.search", options.search, {"crossbar", "software"},
               "Where queries are compared with the stored vectors");
  StorageOptions& storage = options.storage;
  table.choice("chip.weights", storage.cells, {"analog", "binary", "few-level", "bit-sliced"},
               "The cells of the associative memory; the trained model is rounded for them");
  table
      .integer("chip.levels", storage.levels, {2, 128},
               "Conductance levels of a device; a pair holds twice as many weights, less one")
      .acts_if(storage.cells == Cells::few_level, "chip.weights is not few-level");
  table.integer("chip.slices", storage.slices, {1, 7}, "Binary pairs that make up one weight")
      .acts_if(storage.cells == Cells::bit_sliced, "chip.weights is not bit-sliced");
  constexpr auto no_search = "chip.search is software";
  table
      .quantity("chip.clip", storage.clip, Unit::none, {0, 100},
                "Analog weights reach g_max at this many times their root mean square; 0 for the "
                "greatest weight")
      .acts_if(has.searches, no_search)
      .acts_if(storage.cells == Cells::analog, "chip.weights is not analog");
  table
      .flag("chip.differential", storage.differential,
            "If false, a binary model and its complement lie in two arrays of single devices. A "
            "model with hdc.similarity = dot always has one such array")
      .acts_if(has.searches, no_search);
  table
      .integer("chip.partitions", storage.partitions, {1, 100'000},
               "Groups of the associative memory's tiles, each with its classes in another order")
      .acts_if(has.searches, no_search)
      .acts_if(options.array.column_gradient != 0 || has.wires,
               "array.column_gradient is 0 and the wires have no resistance");
  table.quantity("chip.clock", options.clock_s, Unit::second, {1e-11, 1e-5},
                 "The clock period, to the nearest picosecond");
  table.flag("chip.pipelined", options.pipelined,
             "Whether a query is encoded while the one before is searched");
  table.integer("chip.bus_bits", options.bus_bits, {1, 1 << 20},
                "Bits from the host in each cycle");
  table
      .integer("chip.lanes", options.lanes, {1, 1 << 20},
               "Values that the cosine encoder, a learner or a factorizer works on in each cycle")
      .acts_if(has.projects || has.task != Task::classify, "the chip has no cosine encoder");
  table
      .integer("chip.counter_bits", options.counter_bits, {1, 30},
               "The width of a bundling counter, which saturates")
      .acts_if(has.senses, "the chip has no binary encoder");
  table.quantity("chip.query_rate", options.query_rate_hz, Unit::hertz, {0, 1e12},
                 "Queries a second in service, which share the leakage and the upkeep; 0 for as "
                 "many as the chip can take");
  declare_store_settings(table, options);
  table
      .flag("chip.power_gating", options.power_gating,
            "Whether the chip is switched off between queries, where that saves energy")
      .acts_if(options.query_rate_hz > 0, "chip.query_rate is 0");
}

void declare_inputs(SettingTable& table, HardwareOptions& options, Parts has) {
  table
      .choice("input.coding", options.array.coding, {"pulse-width", "bit-serial"},
              "Whether an input is the width of one pulse, or one pulse for each bit")
      .acts_if(has.grades, "every input of the chip is one bit");
  table
      .quantity("input.range", options.array.input_range, Unit::none, {0, 1000},
                "A fixed full scale for the features, in their root mean square on the training "
                "data; 0 scales each sample so that its greatest fills the range")
      .acts_if(has.projects, "the chip has no cosine encoder");
  table
      .integer("input.bits", options.input_bits, {2, 16},
               "The resolution of a feature, or of a factorizer's activation, with its sign")
      .acts_if(has.projects || has.task == Task::factorize, "the chip has no cosine encoder");
}

Setting& declare_phases(SettingTable& table, std::size_t& phases) {
  Setting& setting =
      table.integer("array.read_phases", phases, {1, 4},
                    "With 4, each sign of the inputs meets each side of the pairs by itself");
  setting.accepts = "1 or 4";
  setting.parse = [&phases](std::string_view text) {
    const bool known = text == "1" || text == "4";
    if (known) phases = text == "1" ? 1 : 4;
    return known;
  };
  return setting;
}

void declare_array(SettingTable& table, ArrayOptions& array, Parts has) {
  const bool converts = has.projects || has.searches;
  constexpr auto no_converters = "the chip has no converters";
  table.integer("array.rows", array.tile_rows, {1, 1'000'000}, "Rows in a tile");
  table.integer("array.columns", array.tile_columns, {1, 1'000'000},
                "Columns in a tile; a differential pair is one column");
  table.quantity("array.read_voltage", array.read_voltage_v, Unit::volt, {1e-3, 2},
                 "Across a cell that is read");
  table
      .quantity("array.read_time", array.read_time_s, Unit::second, read_times,
                "The pulse of a full-scale input, in each phase; or of each bit of a serial one")
      .acts_if(converts, no_converters);
  declare_phases(table, array.read_phases).acts_if(converts, no_converters);
  table
      .choice("array.sensing", array.sensing, {"current", "voltage"},
              "Whether an amplifier holds each column at a virtual ground, or the column floats "
              "and its voltage is sampled")
      .acts_if(converts, no_converters);
  table.flag("array.thermal_noise", array.thermal_noise,
             "Whether reads have thermal and shot noise");
  table.quantity("array.row_gradient", array.row_gradient, Unit::fraction, {-0.9, 0.9},
                 "How far conductance is above its mean in an array's last row, and below it in "
                 "the first");
  table.quantity("array.column_gradient", array.column_gradient, Unit::fraction, {-0.9, 0.9},
                 "The same, from an array's first column to its last");
  table
      .quantity("array.row_resistance", array.row_resistance_ohm, Unit::ohm, {0, 1e6},
                "Of a row's wire, from one device to the next; auto for technology.wire_resistance")
      .or_automatic(array.row_resistance_ohm);
  table
      .quantity("array.column_resistance", array.column_resistance_ohm, Unit::ohm, {0, 1e6},
                "Of a column's wire, likewise")
      .or_automatic(array.column_resistance_ohm);
  table
      .choice(
          "array.wire_model", array.wire_model, {"auto", "exact"},
          "With auto, a tile is solved exactly only where the fast model would be out of its range")
      .acts_if(has.wires, "the wires have no resistance");
  table
      .choice("array.drift_compensation", array.compensation, {"global", "per-column", "none"},
              "Digital gains, found by reading known inputs: one for each array, or each column")
      .acts_if(converts, no_converters);
  table.integer("array.calibration_reads", array.calibration_reads, {1, most_calibration_samples},
                "The training samples that a calibration reads");
  table.quantity("array.calibration_interval", array.calibration_interval_s, Unit::second,
                 {1e-6, most_age_s}, "From one calibration to the next");
  table.act_if("array.calibration", converts && array.compensation != Compensation::none,
               "nothing is calibrated");
  table.quantity("array.refresh_interval", array.refresh_interval_s, Unit::second, {0, most_age_s},
                 "From one programming of all devices to the next; 0 for never");

  AdcOptions& adc = array.adc;
  table.integer("adc.bits", adc.bits, {1, 16}, "The resolution of a converter");
  table.flag("adc.quantise", adc.quantise,
             "If false, converters neither round nor clip, and adc.bits sets only their cost");
  table.integer("adc.columns", adc.columns, {1, 1'000'000},
                "Columns of a tile that share one converter");
  table.quantity("adc.time", adc.time_s, Unit::second, read_times, "Of one conversion")
      .acts_if(!adc.integrating, "adc.integrating is true");
  table.flag("adc.integrating", adc.integrating,
             "Whether each column has a converter that works during the read, as an oscillator "
             "with a counter does");
  table.quantity(
      "adc.lost_bits", adc.lost_bits, Unit::none, {0, 4},
      "adc.bits less the effective bits, which set a converter's price and its own noise");
  table
      .quantity("adc.headroom", adc.headroom, Unit::fraction, {-0.99, 100},
                "Added to the range that has the least error on the training data")
      .acts_if(adc.quantise || adc.noise_lsb > 0 || adc.offset_lsb > 0, "adc.quantise is false");
  table.quantity("adc.offset", adc.offset_lsb, Unit::none, {0, 1000},
                 "The standard deviation of a converter's offset, in steps");
  table.quantity("adc.offset_charge", adc.offset_c, Unit::coulomb, {0, 1e-6},
                 "A further offset, as a charge on the column, which does not shrink with the "
                 "converter's range");
  table.quantity("adc.gain_error", adc.gain_error, Unit::fraction, any_share,
                 "The standard deviation of a converter's gain");
  table.quantity("adc.noise", adc.noise_lsb, Unit::none, {0, 1000},
                 "The standard deviation of further noise in each conversion, in steps");
  table.quantity(
      "adc.noise_charge", adc.noise_c, Unit::coulomb, {0, 1e-6},
      "The same as a charge on the column, which does not shrink with the converter's range");
  table.act_if("adc.", converts, no_converters);
}

void declare_sense(SettingTable& table, SenseOptions& sense, Parts has) {
  table.quantity("sense.threshold", sense.threshold, Unit::fraction, {0, 0.999},
                 "The share of g_max above which a cell reads as 1; 0 puts it 15% of the way from "
                 "g_min to g_max");
  table.quantity("sense.offset", sense.offset, Unit::fraction, any_share,
                 "The standard deviation of an amplifier's threshold, as a share of g_max");
  table.quantity("sense.noise", sense.noise, Unit::fraction, any_share,
                 "The standard deviation of the noise in each comparison, as a share of g_max");
  table.quantity("sense.time", sense.time_s, Unit::second, read_times, "Of one read of a row");
  table.act_if("sense.", has.senses, "the chip has no binary encoder");
}

}  // namespace

bool is_pcm_only(std::string_view key) {
  constexpr std::array prefixes{"device.",
                                "adc.bits",
                                "adc.quantise",
                                "adc.headroom",
                                "adc.offset",
                                "adc.gain_error",
                                "adc.noise",
                                "adc.lost_bits",
                                "input.range",
                                "array.read_voltage",
                                "array.sensing",
                                "array.thermal_noise",
                                "array.row_",
                                "array.column_",
                                "array.wire_model",
                                "array.drift_",
                                "array.calibration_",
                                "array.refresh_",
                                "sense.threshold",
                                "sense.offset",
                                "sense.noise",
                                "chip.clip",
                                "chip.partitions",
                                "faults.cells"};
  // The temperature is the whole chip's, and sets its leakage.
  return key != "device.temperature" &&
         std::ranges::any_of(prefixes, [&](const char* prefix) { return key.starts_with(prefix); });
}

void declare_settings(SettingTable& table, HardwareOptions& options, ModelOptions& model,
                      Task task) {
  const bool given = model.encoder == EncoderKind::given;
  const bool encodes = options.encoder == Placement::crossbar && !given && task != Task::factorize;
  const bool undecided = model.encoder == EncoderKind::automatic;
  const bool cosine = model.encoder == EncoderKind::cosine;
  const bool projects = encodes && (undecided || cosine);
  const Parts has{.projects = projects,
                  .senses = encodes && !cosine,
                  .searches = options.search == Placement::crossbar,
                  .wires = resists(with_process(options).array),
                  .grades = projects || model.query_bits > 1 || task == Task::factorize,
                  .task = task};
  declare_chip(table, options, has);
  table.act_if("chip.encoder", !given, "the vectors are given");
  table
      .integer("chip.query_bits", model.query_bits, {1, max_query_bits},
               "The bits of each component of a given vector, with its sign. A saved model keeps "
               "its own unless this is set")
      .acts_if(given || undecided, "hdc.encoder is not given");
  declare_inputs(table, options, has);
  declare_array(table, options.array, has);
  declare_sense(table, options.sense, has);
  declare_settings(table, options.array.device);
  for (const char* section : {"array.", "device."}) {
    table.act_if(section, encodes || has.searches,
                 "chip.encoder and chip.search are both software");
  }
  declare_fault_settings(table, options);
  table.act_if(is_pcm_only, options.design == DesignKind::pcm, "chip.design is not pcm");
  for (const char* prefix :
       {"chip.weights", "chip.levels", "chip.slices", "chip.differential", "input."}) {
    table.act_if(
        prefix, options.design == DesignKind::pcm,
        "the digital chip has 8-bit features, and takes its weights from baseline.weight_bits");
  }
  table.integer(
      "baseline.lanes", options.digital.lanes, {0, 1 << 24},
      "Weights that each memory of the digital chip multiplies in a cycle; 0 for the fewest "
      "that keep up with the PCM chip");
  table
      .integer("baseline.weight_bits", options.digital.weight_bits, {0, 8},
               "The bits of a stored weight in the digital chip; 0 for the fewest that keep the "
               "accuracy")
      .acts_if(has.searches, "chip.search is software");
  table.quantity("baseline.dither", options.digital.dither, Unit::none, {0, 10},
                 "The standard deviation of the noise that the digital factorizer adds to each "
                 "similarity, over that of a chance similarity");
}

}  // namespace hdxbar
