#include "sim/report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "sim/report/captions.hpp"
#include "sim/report/columns.hpp"
#include "sim/report/tasks.hpp"

namespace hdxbar {
namespace {

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string seconds(double time_s) { return format_quantity(time_s, Unit::second); }

/// A measured device may be of any material.
std::string_view material(const HardwareOptions& options) {
  return options.array.device.distribution ? "resistive" : "PCM";
}

std::string encoder_text(const Result& result) {
  const ReferenceSummary& reference = result.reference;
  if (reference.encoder == EncoderKind::given) {
    return fmt::format("given vectors as {}-bit queries", result.settings.hdc.query_bits);
  }
  return fmt::format("{} encoder{}", name_of(reference.encoder, encoder_names),
                     reference.training.base == BaseKind::learned ? " with a learned base" : "");
}

std::string chips_text(const Result& result) {
  const HardwareOptions& options = result.settings.hardware;
  std::string halves;
  if (options.encoder == Placement::software && result.reference.encoder != EncoderKind::given)
    halves += ", encoding in software";
  if (options.search == Placement::software) halves += ", search in software";
  std::string kind = fmt::format("{} {} devices, age {}", result.hardware->devices,
                                 material(options), seconds(options.array.device.age_s));
  if (options.design != DesignKind::pcm) {
    kind = fmt::format("the {} design", name_of(options.design, design_names));
    for (const auto& [name, value] : result.hardware->choices)
      kind += fmt::format(", {} {}", spaced(name), value);
  }
  return row_text("Chips",
                  fmt::format("{} of {}, {} CMOS{}", result.hardware->chip_accuracies.size(), kind,
                              format_quantity(options.technology.node_m, Unit::metre), halves));
}

std::string loss_text(const Result& result) {
  const Interval& loss = result.hardware->loss;
  return row_text(
      "Loss", fmt::format("{:.2f} points (95% interval over {}: {:.2f} to {:.2f})", 100 * loss.mean,
                          loss_scope(result), 100 * loss.low, 100 * loss.high));
}

std::string accuracy_text(const HardwareSummary& hardware) {
  const auto [worst, best] = std::ranges::minmax(hardware.chip_accuracies);
  const std::string spread =
      worst == best ? "" : fmt::format(" (chips from {:.2f} to {:.2f})", 100 * worst, 100 * best);
  std::string text =
      row_text("Hardware", fmt::format("{:.2f}%{}", 100 * hardware.accuracy.mean, spread)) +
      row_text("Agreement",
               fmt::format("{:.2f}% of answers equal the software's", 100 * hardware.agreement));
  std::string arrays;
  for (const auto& [name, error] : hardware.array_errors) {
    arrays +=
        fmt::format("{}{:.1f} {}in the {}", arrays.empty() ? "" : ", ", error.effective_bits(),
                    arrays.empty() ? "effective bits " : "", spaced(name));
  }
  if (!arrays.empty()) text += row_text("Precision", arrays);
  if (hardware.upsets > 0) {
    text += row_text("Upsets", fmt::format("{} in all; {} queries retried, {} errors, {} time-outs",
                                           hardware.upsets, hardware.retried, hardware.errors,
                                           hardware.timeouts));
  }
  return text;
}

std::string latency_text(const Latency& latency) {
  const bool stalls = latency.stall_s > latency.mean_s / 100;
  return fmt::format(
      "{} (p99 {}{}{})", seconds(latency.mean_s), seconds(latency.p99_s),
      stalls ? fmt::format("; {} stalled", seconds(latency.stall_s)) : "",
      latency.wake_s > 0 ? fmt::format("; {} to wake", seconds(latency.wake_s)) : "");
}

/// A few chips say next to nothing about the yield, so it is shown for them only if asked for.
std::string yield_text(const Result& result) {
  const std::size_t chips = result.hardware->chip_accuracies.size();
  const auto asks = [](const std::string& key) { return key.starts_with("yield."); };
  if (chips < 20 && std::ranges::none_of(result.settings.given, asks)) return "";
  const auto [least, good, share] = result.yield;
  const Metric metric = result.settings.study.yield.metric;
  return row_text(
      "Yield",
      fmt::format("{:.1f}% (95% interval: {:.1f} to {:.1f}); {} of {} chips reach "
                  "{:.2f}%{}",
                  100 * share.mean, 100 * share.low, 100 * share.high, good, chips, 100 * least,
                  metric == Metric::accuracy ? "" : " in " + words_for(metric)));
}

/// The figures that show what accuracy hides where classes are uneven.
std::string classes_text(const Result& result) {
  constexpr std::size_t most_shown = 8;
  const Metrics& software = result.reference.metrics;
  const Metrics chips = result.hardware ? result.hardware->answers.mean() : software;
  std::vector<std::vector<std::string>> rows{{"The classes are uneven", "Software", "Hardware"}};
  for (const Metric metric : {Metric::balanced_accuracy, Metric::f1}) {
    rows.push_back(
        {"  " + words_for(metric), percent_text(software[metric]), percent_text(chips[metric])});
  }
  if (result.hardware) {
    rows[0].emplace_back("Points lost (95%)");
    rows[1].push_back(points_text(result.hardware->balanced_loss));
    rows[2].push_back(points_text(result.hardware->f1_loss));
  }
  const std::vector<Label> worst = by_recall(chips);
  for (const Label label : worst | std::views::take(most_shown)) {
    rows.push_back({fmt::format("  recall of '{:.40}' ({:.0f} queries)", result.data.classes[label],
                                software.classes[label].queries),
                    percent_text(software.classes[label].recall),
                    percent_text(chips.classes[label].recall)});
  }
  if (!result.hardware) {
    for (std::vector<std::string>& cells : rows) cells.pop_back();
  }
  return columns_text(rows) +
         (worst.size() > most_shown
              ? fmt::format("  and {} classes with no lower recall\n", worst.size() - most_shown)
              : "");
}

std::string costs_text(const Result& result) {
  const HardwareSummary& hardware = *result.hardware;
  const Costs& pcm = hardware.costs;
  const DigitalTwin twin = result.digital.value_or(DigitalTwin());
  const Costs& cmos = twin.costs;
  const HardwareOptions& options = result.settings.hardware;
  const bool is_pcm = options.design == DesignKind::pcm && material(options) == "PCM";
  const auto both = [&](std::string_view label, const std::string& first,
                        const std::string& second) {
    return row_text(label, result.digital ? fmt::format("{:<44}{}", first, second) : first);
  };
  const auto joules = [](const Costs& costs) {
    return format_quantity(total_of(costs.energy_j), Unit::joule);
  };
  const auto range = [](const Costs& costs) {
    return fmt::format(" ({} to {})", format_quantity(low_total_of(costs.energy_j), Unit::joule, 2),
                       format_quantity(high_total_of(costs.energy_j), Unit::joule, 2));
  };
  const auto power = [](const Costs& costs) {
    return fmt::format("{} at {}", format_quantity(costs.power_w(), Unit::watt),
                       format_quantity(costs.rate_hz, Unit::hertz));
  };
  const auto efficiency = [](const Costs& costs) {
    return fmt::format("{:.3g} TOPS/W", costs.operations_per_j() / 1e12);
  };
  const auto area = [](const Costs& costs) {
    return format_quantity(total_of(costs.area_m2), Unit::square_metre);
  };
  const auto rate = [](const Costs& costs) {
    return format_quantity(costs.throughput_hz, Unit::hertz);
  };
  std::string text =
      both("", is_pcm ? "PCM chip" : "This chip", "Digital chip") +
      both("Accuracy", fmt::format("{:.2f}%", 100 * hardware.accuracy.mean),
           fmt::format("{:.2f}%", 100 * twin.accuracy)) +
      both("Latency", latency_text(hardware.latency), seconds(twin.latency_s)) +
      both("Throughput",
           fmt::format("{}, set by the {}", rate(pcm), spaced(hardware.limiting_block)),
           rate(cmos)) +
      both("Area", area(pcm), area(cmos)) + both("Power", power(pcm), power(cmos)) +
      both("Efficiency", efficiency(pcm), efficiency(cmos)) +
      both("Energy", joules(pcm) + " a query" + range(pcm), joules(cmos) + range(cmos));

  text += shares_text(pcm.energy_j);
  text += fmt::format("Recalled or assumed prices make up {:.0f}% of the energy",
                      100 * unverified_share(pcm.energy_j));
  if (result.digital)
    text +=
        fmt::format(", and {:.0f}% of the digital chip's", 100 * unverified_share(cmos.energy_j));
  text += ".\n";
  if (const double share = calibrated_share(pcm.energy_j); share > 0)
    text += fmt::format("Prices that were calibrated on a fabricated chip make up {:.0f}%.\n",
                        100 * share);
  return text;
}

std::string explanation_text(const Explanation& explanation) {
  const auto points = [](const Interval& loss) {
    return fmt::format("{:6.2f} ({:.2f} to {:.2f})", 100 * loss.mean, 100 * loss.low,
                       100 * loss.high);
  };
  const auto line = [](std::string_view name, std::string_view alone, std::string_view left_out) {
    return left_out.empty() ? fmt::format("{:<26}{}\n", name, alone)
                            : fmt::format("{:<26}{:<28}{}\n", name, alone, left_out);
  };
  std::string text = line("Points lost to", "  alone", "  regained if left out") +
                     line("  mapping", points(explanation.mapping), "");
  for (const EffectLoss& loss : explanation.effects) {
    text += line("  " + loss.effect, points(loss.alone), points(loss.left_out));
  }
  return text;
}

}  // namespace

std::string row_text(std::string_view label, std::string_view text) {
  return fmt::format("{:<12}{}\n", label, text);
}

std::string shares_text(const Bill& bill) {
  std::string text;
  auto parts = parts_of(bill);
  std::ranges::stable_sort(parts, std::greater(), &std::pair<std::string, double>::second);
  const double total = total_of(bill);
  const auto part = [&](const std::string& name, double energy_j) {
    text += fmt::format("  {:<32}{:>9}{:>7.1f}%\n", name, format_quantity(energy_j, Unit::joule),
                        total > 0 ? 100 * energy_j / total : 0);
  };
  double rest_j = 0;
  for (const auto& [name, energy_j] : parts) {
    if (energy_j >= total / 100) {
      part(spaced(name), energy_j);
    } else {
      rest_j += energy_j;
    }
  }
  if (rest_j > 0) part("the rest, each below 1%", rest_j);
  return text;
}

std::string model_text(const Result& result) {
  if (result.settings.task.kind == Task::factorize) return factorizer_text(result);
  const DataSummary& data = result.data;
  const ReferenceSummary& reference = result.reference;
  const TrainingRecord& training = reference.training;
  std::string search =
      reference.nodes.size() == 1
          ? "flat"
          : fmt::format("{} cascade, {:.1f} comparisons a query",
                        name_of(training.cascade, cascade_names), reference.comparisons_per_query);
  if (reference.stages.size() > 1) {
    search = fmt::format("progressive in {} stages, {:.0f} dimensions a query",
                         reference.stages.size(), reference.dimensions_per_query);
  }
  return row_text(
             "Data",
             fmt::format(
                 "{}: {} classes, {} training and {} test samples{}", data.name,
                 data.classes.size(), data.train_samples, data.test_samples,
                 data.queries < data.test_samples ? fmt::format(" ({} used)", data.queries) : "")) +
         row_text(
             "Model",
             fmt::format("{}, D = {}, {}, {}", encoder_text(result), reference.dimensions,
                         training.imported ? "imported" : name_of(training.trainer, trainer_names),
                         search));
}

std::string seeds_text(const Result& result) {
  if (result.repeats.empty()) return "";
  return row_text(
      "Seeds", fmt::format("{}, from {} to {}; the figures are their means", result.repeats.size(),
                           result.repeats.front().seed, result.repeats.back().seed));
}

std::string notes_text(std::span<const std::string> notes) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes) text += fmt::format("Note: {}\n", note);
  return text;
}

std::string screen_text(const Result& result) {
  std::string text = model_text(result);
  if (result.hardware) text += chips_text(result) + seeds_text(result);
  text += "\n";
  if (result.hardware) text += loss_text(result);
  text += row_text("Software", fmt::format("{:.2f}%", 100 * result.reference.accuracy.mean));
  if (result.hardware) text += accuracy_text(*result.hardware) + yield_text(result);
  text += task_text(result);
  if (has_uneven_classes(result)) text += "\n" + classes_text(result);
  if (result.hardware) text += "\n" + costs_text(result);
  if (result.explanation) text += "\n" + explanation_text(*result.explanation);
  return text + notes_text(result.notes);
}

}  // namespace hdxbar
