#include "sim/report/fit.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "sim/report/page.hpp"
#include "sim/report/text.hpp"
#include "sim/settings/config_file.hpp"
#include "sim/settings/distribution_setting.hpp"
#include "sim/settings/hardware_settings.hpp"

namespace hdxbar {
namespace {

std::string law_sentence(const DeviceFit& fit) {
  std::string text =
      fit.device.distribution ? "The law is the measured distribution." : "The law is that of PCM.";
  if (fit.pcm_loss && fit.measured_loss) {
    text += fmt::format(" On held-out devices, the loss is {:.3f} for PCM and {:.3f} for measured.",
                        *fit.pcm_loss, *fit.measured_loss);
  }
  return text;
}

std::string levels_text(const FitResult& result) {
  const DeviceFit& fit = result.fit;
  const auto siemens = [](double value) { return format_quantity(value, Unit::siemens); };
  const auto plain = [](double value) { return fmt::format("{:.4f}", value); };
  const auto percent = [](double value) { return fmt::format("{:.1f}%", 100 * value); };
  constexpr auto row = "{:>9}{:>10}{}{:>13}{:>11}\n";
  constexpr auto middle = "{:>13}{:>10}{:>11}{:>10}";
  std::string text = fmt::format(
      row, "Target", "Readings",
      fit.estimates.empty() ? fmt::format(middle, "First mean", "First sd", "Last mean", "Last sd")
                            : fmt::format(middle, "Programming", "Drift", "Drift sd", "Flicker"),
      "Mean error", "Sd error");
  for (std::size_t i = 0; i < result.measured.levels.size(); ++i) {
    const Level& level = result.measured.levels[i];
    const LevelQuality& quality = fit.quality.levels[i];
    std::string figures = fmt::format(middle, "", "", "", "");
    if (!fit.estimates.empty()) {
      const LevelEstimate& own = fit.estimates[i];
      figures = fmt::format(middle, siemens(own.programming_sd_s), plain(own.drift_mean),
                            plain(own.drift_sd), plain(own.flicker));
    } else if (!quality.ages.empty()) {
      const SampleSummary& first = quality.ages.front().model;
      const SampleSummary& last = quality.ages.back().model;
      figures = fmt::format(middle, siemens(first.mean_s), siemens(first.sd_s),
                            siemens(last.mean_s), siemens(last.sd_s));
    }
    text += fmt::format(row, siemens(level.target_s), level.readings.size(), figures,
                        percent(quality.mean_error), percent(quality.sd_error));
  }
  return text +
         "The errors are the fitted model's against the readings: that of the mean as a share of "
         "g_max,\nand that of the spread as a share of the measured one.\n";
}

boost::json::value summary_json(const SampleSummary& summary) {
  return {{"mean_s", summary.mean_s},
          {"sd_s", summary.sd_s},
          {"tail_share", summary.tail_share},
          {"quantiles_s", boost::json::value_from(summary.quantiles_s)}};
}

boost::json::value level_json(const FitResult& result, std::size_t index) {
  const Level& level = result.measured.levels[index];
  const LevelQuality& quality = result.fit.quality.levels[index];
  boost::json::object object{{"target_s", level.target_s},
                             {"readings", level.readings.size()},
                             {"devices", level.devices}};
  const std::vector<LevelEstimate>& estimates = result.fit.estimates;
  for (const auto& [name, field] :
       {std::pair{"programming_offset_s", &LevelEstimate::programming_offset_s},
        {"programming_sd_s", &LevelEstimate::programming_sd_s},
        {"drift_mean", &LevelEstimate::drift_mean},
        {"drift_sd", &LevelEstimate::drift_sd},
        {"flicker", &LevelEstimate::flicker}}) {
    object[name] = estimates.empty() ? boost::json::value() : estimates[index].*field;
  }
  boost::json::array ages;
  for (const Comparison& sample : quality.ages) {
    ages.push_back(boost::json::object{{"age_s", rounded_to(6, sample.age_s)},
                                       {"readings", sample.readings},
                                       {"data", summary_json(sample.data)},
                                       {"model", summary_json(sample.model)}});
  }
  object.insert(
      {{"mean_error", quality.mean_error}, {"sd_error", quality.sd_error}, {"ages", ages}});
  return object;
}

}  // namespace

std::string screen_text(const FitResult& result, bool with_device_file) {
  const FitQuality& quality = result.fit.quality;
  std::string text = levels_text(result) + law_sentence(result.fit) + "\n";
  if (quality.model_tail_share > 0) {
    text += fmt::format(
        "Beyond three standard deviations lie {:.2f}% of the readings, and {:.2f}% in the model.\n",
        100 * quality.data_tail_share, 100 * quality.model_tail_share);
  }
  return text + (with_device_file ? "\n" + device_file(result) : "") + notes_text(result.notes);
}

boost::json::value to_json(const FitResult& result) {
  const DeviceFit& fit = result.fit;
  boost::json::array levels;
  for (std::size_t i = 0; i < result.measured.levels.size(); ++i)
    levels.push_back(level_json(result, i));
  const auto loss = [](const std::optional<double>& value) {
    return value ? boost::json::value(*value) : boost::json::value();
  };
  boost::json::object object = json_header();
  object.insert(
      {{"law", fit.device.distribution ? "measured" : "pcm"},
       {"held_out_loss", {{"pcm", loss(fit.pcm_loss)}, {"measured", loss(fit.measured_loss)}}},
       {"poor_fit", !result.faults.empty()},
       {"tail_share",
        {{"data", fit.quality.data_tail_share}, {"model", fit.quality.model_tail_share}}},
       {"scores", boost::json::value_from(compared_scores)},
       {"levels", levels},
       {"device_file", device_file(result)},
       {"notes", boost::json::value_from(result.notes)}});
  return object;
}

std::string fit_page(const FitResult& result) {
  return page_text("fit", boost::json::object{{"result", to_json(result)},
                                              {"source", result.fit.device.source},
                                              {"summary", law_sentence(result.fit)}});
}

std::string device_file(const FitResult& result) {
  DeviceOptions device = result.fit.device;
  SettingTable table;
  declare_settings(table, device);
  std::vector<std::string> names{"source",     "g_max",        "g_min",        "states",
                                 "first_read", "measured_age", "write_pulses", "parallel"};
  if (!device.distribution) {
    names.insert(names.end(), {"read_time", "programming_offset", "programming_sd", "drift_mean",
                               "drift_sd", "flicker", "read_sd"});
  }
  std::vector<const Setting*> chosen;
  for (const std::string& name : names) {
    chosen.push_back(&table.at("device." + name));
    table.assign(chosen.back()->key, chosen.back()->text());  // Refuses what cannot be read back.
  }
  std::string text;
  for (const std::string& fault : result.faults) text += "# " + fault + "\n";
  text += write_config(chosen);
  if (device.distribution) text += "\n" + distribution_section(*device.distribution);
  return text;
}

}  // namespace hdxbar
