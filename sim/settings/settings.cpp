#include "sim/settings/settings.hpp"

#include <fmt/format.h>

#include <limits>

#include "hdc/error.hpp"
#include "models/limits.hpp"
#include "sim/settings/config_file.hpp"
#include "sim/settings/data_settings.hpp"
#include "sim/settings/device_checks.hpp"
#include "sim/settings/fault_settings.hpp"
#include "sim/settings/hardware_settings.hpp"
#include "sim/settings/hdc_settings.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

void declare_model(SettingTable& table, Settings& settings) {
  declare_settings(table, settings.hdc);
  table
      .flag("hdc.train_for_noise", settings.train_for_noise,
            "Whether to tune the model for the noise that the device has at device.age")
      .acts_if(!learns_jointly(settings.hdc),
               "a learned base is trained under the chip's noise anyway");
  table
      .flag("hdc.train_on_chip", settings.train_on_chip,
            "Whether each chip gets a model of its own, trained on the encodings that it produces "
            "when new")
      .acts_if(settings.hardware.encoder == Placement::crossbar, "chip.encoder is software")
      .acts_if(settings.hardware.design == DesignKind::pcm, "chip.design is not pcm");
  // A saved model with real weights is still rounded for its cells.
  const auto trains = [](std::string_view key) {
    return key.starts_with("hdc.") && key != "hdc.tune" && key != "hdc.similarity";
  };
  table.act_if(trains, settings.model_file.empty(), "hdc.model gives a trained model");
  table.path("hdc.model", settings.model_file, "A saved model to use instead of training one");
}

void declare_run(SettingTable& table, RunOptions& run) {
  table.integer("run.chips", run.chips, {1, 1'000'000}, "Chips to draw");
  table.integer("run.queries", run.queries, {0, 1'000'000'000},
                "Test samples to use, chosen at random; 0 for all. For a factorizer, the problems; "
                "0 for 100");
  table.integer("run.seed", run.seed, {0, std::numeric_limits<std::int64_t>::max()},
                "Fixes the split, the model and every chip");
  table.integer("run.repeats", run.repeats, {1, 1000},
                "Seeds to average a run, a sweep or a comparison over, from run.seed upwards");
  table.text("run.label", run.label,
             "What a comparison, or a sweep over configs, calls the design or config that sets it");
  table.text("run.data_digest", run.data_digest,
             "What a result's settings.toml records of its data. A note says if the data differs");
  table.integer("run.threads", run.threads, {0, 4096},
                "Threads; 0 for every core. Results do not depend on it");
  table.choice("run.timing", run.timing, {"transaction", "cycle"},
               "Whether queries pass in batches, or one by one on the SystemC clock. Results "
               "are the same");
  table.path("run.vcd", run.vcd, "A waveform file of the first chip, at cycle level");
  constexpr auto no_trace = "run.vcd names no file";
  table.integer("run.vcd_queries", run.vcd_queries, {1, 10'000}, "Queries in the waveform")
      .acts_if(!run.vcd.empty(), no_trace);
  table
      .flag("run.vcd_vectors", run.vcd_vectors,
            "Whether the waveform has whole hypervectors in place of their digests")
      .acts_if(!run.vcd.empty(), no_trace);
}

/// Marks what the job has no use for.
void mark_unused(SettingTable& table, const Settings& settings) {
  const auto need = [&](std::initializer_list<const char*> starts, bool condition,
                        const char* reason) {
    for (const char* start : starts) table.act_if(start, condition, reason);
  };
  const Job job = settings.job;
  const bool has_chips = job == Job::run || job == Job::inject;
  constexpr auto no_chips = "this command simulates no chip";
  // Some models are trained for the noise of both arrays.
  const bool imitates = job == Job::train && heeds_chip_noise(settings.hdc);
  need({"input.", "adc."}, has_chips || imitates, no_chips);
  need({"sense.", "faults.", "hardening.", "technology.", "baseline.", "run.chips", "run.timing",
        "run.vcd", "hdc.train_on_chip"},
       has_chips, no_chips);
  for (const Setting& setting : table.settings()) {
    const std::string& key = setting.key;
    const bool shapes_model = key == "chip.weights" || key == "chip.levels" ||
                              key == "chip.slices" || key == "chip.query_bits";
    if (key.starts_with("chip.") || key.starts_with("array.")) {
      need({key.c_str()},
           has_chips || imitates ||
               (job == Job::train ? shapes_model : key == "array.refresh_interval"),
           no_chips);
    }
  }
  need({"device."}, job != Job::train || settings.train_for_noise || imitates, no_chips);
  need({"data.", "hdc.", "run.queries"}, job != Job::device, "this command has no model");
  need({"run.repeats"}, job == Job::run, "this command takes one seed");
  need({"environment.", "mission."}, job == Job::inject,
       "only `hdxbar inject` uses the environment");
  need({"faults.upsets_per_query", "hdc.train_on_chip"}, job != Job::inject,
       "`hdxbar inject` strikes the software's model once a query");
  need({"faults.targets", "faults.cells", "faults.multi", "faults.transient", "faults.permanent",
        "faults.across_rows", "faults.flip_flop_ratio", "faults.logic_", "hardening.interleave",
        "hardening.watchdog"},
       job == Job::inject || settings.hardware.faults.upsets_per_query > 0,
       "faults.upsets_per_query is 0");
}

/// Settles what follows from several settings, and refuses those that cannot hold together.
void reconcile(Settings& settings) {
  settings.data.wants_texts = settings.hdc.encoder == EncoderKind::ngram;
  settings.data.wants_signals = settings.hdc.encoder == EncoderKind::spatio_temporal;
  const bool has_cells = settings.hardware.design == DesignKind::pcm;
  settings.hdc.weight_levels = has_cells ? weight_levels(settings.hardware.storage) : 0;
  if (settings.task.kind == Task::learn) {
    settings.hdc.cascade = CascadeKind::none;
    // Columns of different ages cannot share a gain.
    Compensation& gains = settings.hardware.array.compensation;
    if (gains == Compensation::global && !settings.given.contains("array.drift_compensation")) {
      gains = Compensation::per_column;
    }
  }
  if (settings.task.kind == Task::factorize && !settings.given.contains("hdc.dimensions") &&
      settings.hdc.dimensions == ModelOptions().dimensions) {
    settings.hdc.dimensions = 1024;
  }
  check_device(settings);
  if (const double rate_hz = settings.hardware.query_rate_hz; rate_hz > 0 && rate_hz < 1e-9) {
    throw InputError("chip.query_rate is below 1 nHz; 0 stands for the full rate");
  }
  check_faults(settings.hardware.faults);
}

void apply(Settings& settings, const SettingTable& table, std::span<const Assignment> assignments) {
  for (const auto& [key, value] : assignments) {
    table.assign(key, value);
    settings.given.insert(key);
    settings.assigned.insert(key);
  }
}

const Settings& defaults() {
  static const Settings loaded = [] {
    Settings settings;
    const SettingTable table = table_of(settings);
    for (const char* preset : {"pcm", "65nm", "sea-level"}) apply_preset(table, preset);
    return settings;
  }();
  return loaded;
}

}  // namespace

Assignment parse_assignment(std::string_view text) {
  const std::size_t mark = text.find('=');
  if (mark == std::string_view::npos) {
    throw InputError(fmt::format("'{}' is not an assignment; write KEY=VALUE", text));
  }
  return {std::string(trimmed(text.substr(0, mark))), std::string(trimmed(text.substr(mark + 1)))};
}

SettingTable table_of(Settings& settings) {
  SettingTable table;
  table.on_new_device = [&settings] { forget_device(settings.hardware); };
  declare_settings(table, settings.data);
  declare_model(table, settings);
  declare_settings(table, settings.hardware, settings.hdc, settings.task.kind);
  table.act_if("baseline.",
               settings.digital_twin || settings.hardware.design == DesignKind::digital,
               "baseline.simulate is false");
  table.flag("baseline.simulate", settings.digital_twin,
             "Whether a result has the digital chip beside it. Its model takes longer to "
             "make than the software's");
  declare_settings(table, settings.environment);
  declare_run(table, settings.run);
  declare_settings(table, settings.task);
  declare_settings(table, settings.study);
  declare_settings(table, settings.hardware.technology);
  mark_unused(table, settings);
  mark_unused_by_task(table, settings.task);
  return table;
}

Settings load_settings(std::span<const std::string> configs,
                       std::span<const Assignment> assignments) {
  Settings settings = defaults();
  std::error_code ignored;
  settings.working_folder = std::filesystem::current_path(ignored);
  return with(std::move(settings), configs, assignments);
}

Settings with(Settings settings, std::span<const std::string> configs,
              std::span<const Assignment> assignments) {
  const SettingTable table = table_of(settings);
  for (const std::string& config : configs) {
    const std::string axes = settings.study.over;
    apply_config(table, config, settings.given, settings.config_files);
    if (settings.study.over != axes) {
      settings.study.over_folder = std::filesystem::path(config).parent_path();
    }
  }
  apply(settings, table, assignments);
  reconcile(settings);
  return settings;
}

Settings with(Settings settings, std::span<const Assignment> assignments) {
  return with(std::move(settings), {}, assignments);
}

Settings with_wires_resolved(Settings settings) {
  settings.hardware = with_process(settings.hardware);
  return settings;
}

std::vector<std::string> idle_settings(Settings settings) {
  const SettingTable table = table_of(settings);
  std::vector<std::string> notes;
  for (const std::string& key : settings.given) {
    const std::string& reason = table.at(key).idle_because;
    if (!reason.empty()) notes.push_back(fmt::format("{} has no effect, because {}.", key, reason));
  }
  return notes;
}

std::string to_toml(Settings settings, bool changes_only) {
  if (changes_only) return changes_toml(std::move(settings), defaults(), {});
  const SettingTable table = table_of(settings);
  std::vector<const Setting*> all;
  for (const Setting& setting : table.settings()) all.push_back(&setting);
  return write_config(all, {settings.working_folder});
}

std::string changes_toml(Settings settings, Settings base, const std::filesystem::path& folder) {
  // That a key was given can matter even at its default, so a file that is kept names it.
  const auto is_named = [&](const std::string& key) {
    return !folder.empty() && settings.given.contains(key) && !base.given.contains(key);
  };
  // A file that names a device's source is read onto a blank device, so it must differ from both.
  Settings blank = base;
  if (settings.hardware.array.device.source != base.hardware.array.device.source ||
      is_named("device.source"))
    forget_device(blank.hardware);
  const SettingTable blank_table = table_of(blank);
  const SettingTable base_table = table_of(base);
  const SettingTable table = table_of(settings);
  std::vector<const Setting*> chosen;
  std::string parent;
  for (const Setting& setting : table.settings()) {
    // A new price clears its node and its source, so those are written with it.
    const bool annotates = !parent.empty() && setting.key.starts_with(parent + '.');
    if (!annotates && !is_named(setting.key) &&
        setting.value() == base_table.at(setting.key).value() &&
        setting.value() == blank_table.at(setting.key).value())
      continue;
    chosen.push_back(&setting);
    if (!annotates) parent = setting.key;
  }
  std::vector<std::string> not_given;
  for (const Setting* setting : chosen) {
    if (!folder.empty() && !settings.given.contains(setting->key))
      not_given.push_back(setting->key);
  }
  return write_from_presets(not_given) + write_config(chosen, {settings.working_folder, folder});
}

}  // namespace hdxbar
