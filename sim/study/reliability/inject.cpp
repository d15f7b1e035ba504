#include "sim/study/reliability/inject.hpp"

#include <fmt/format.h>

#include "hdc/parallel.hpp"
#include "sim/study/device/sampling.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/reliability/assessment.hpp"
#include "sim/study/reliability/hardening.hpp"
#include "sim/study/reliability/mission.hpp"
#include "sim/study/run.hpp"
#include "sim/study/stopwatch.hpp"

namespace hdxbar {
namespace {

Settings for_campaign(Settings settings, std::size_t injections) {
  settings.job = Job::inject;
  settings.injections = injections;
  settings.hardware.faults.upsets_per_query = 0;
  settings.train_on_chip = false;
  return settings;
}

/// The digital chip, with those of the settings' targets and guards that it has.
std::optional<Risk> assess_digital(const Subject& subject, Settings settings,
                                   const Progress& progress) {
  if (!settings.digital_twin || settings.hardware.design == DesignKind::digital) return {};
  settings.hardware.design = DesignKind::digital;
  settings.blocks = nullptr;
  settings.run.timing = Timing::transaction;
  const HardwareOptions asked = settings.hardware;
  reliability::narrow_lists(settings.hardware, {});
  FirstChip chip{.plan = plan_for(subject, settings)};
  std::vector<std::string> names;
  for (const State& target : simulate_chip(chip.plan, RandomStream(0), {}).record.state) {
    if (target.words > 0) names.push_back(target.name);
  }
  chip.plan.options.faults = asked.faults;
  chip.plan.options.hardening = asked.hardening;
  reliability::narrow_lists(chip.plan.options, names);
  if (chip.plan.options.faults.targets.empty()) return {};
  const reliability::Testbed testbed(subject, settings, std::move(chip));
  if (testbed.sampler().rate() == 0) return {};
  return reliability::assess(testbed, settings.injections / 2, testbed.random().fork("digital"),
                             [&](std::string_view stage, std::size_t done, std::size_t total) {
                               progress("digital chip: " + std::string(stage), done, total);
                             });
}

void add_service_notes(const reliability::Testbed& testbed, std::vector<std::string>& notes) {
  const Environment& environment = testbed.environment();
  if (const double given = environment.rate / 86400;
      !environment.spectrum.empty() && given > 0.01 * testbed.rates().sram_bit) {
    notes.push_back(fmt::format(
        "{:.0f}% of the upsets come from environment.rate, which is added to the spectrum's.",
        100 * given / testbed.rates().sram_bit));
  }
  if (const double upsets = testbed.sampler().rate() * testbed.query_s(); upsets > 1) {
    notes.push_back(fmt::format(
        "A query meets {:.3g} upsets, but those within one query are tried one at a time. `hdxbar "
        "run` with faults.upsets_per_query lets them fall together.",
        upsets));
  }
}

}  // namespace

Reliability inject_study(const Settings& settings, std::size_t injections, double goal,
                         const Progress& progress) {
  check_waveform_file(settings);
  reliability::rates_in_service(settings);  // A bad spectrum is refused before the training.
  Reliability study{.request = settings, .asked_goal = goal};
  with_threads(settings.run.threads, [&] {
    Stopwatch whole;
    const Settings design = for_campaign(settings, injections);
    const Subject subject = prepare_subject(design, progress);
    Settings first_chip = design;
    first_chip.run.chips = 1;
    FirstChip kept;
    study.result = run_subject(subject, first_chip, false, progress, 0, &kept);
    study.result.settings.run.chips = design.run.chips;
    study.result.conductances = conductance_histograms(design);

    const reliability::Testbed testbed(subject, design, std::move(kept));
    study.state = testbed.state();
    Stopwatch watch;
    study.injections = reliability::run_campaign(testbed, injections,
                                                 testbed.random().fork("injections"), progress);
    study.campaign_s = watch.lap();
    study.risk = reliability::assess(testbed, study.injections, testbed.random(), progress);
    add_service_notes(testbed, study.result.notes);
    study.mission = reliability::simulate_mission(subject, design, testbed, progress);
    study.hardening = reliability::plan_hardening(subject, first_chip, study, goal, progress);
    study.digital = assess_digital(subject, first_chip, progress);
    study.result.resources.total_s = whole.lap();
    study.result.resources.peak_memory_bytes = peak_memory_bytes();
  });
  return study;
}

Replay replay_injection(const Settings& settings, std::size_t injections, std::size_t index,
                        const Progress& progress) {
  check_waveform_file(settings);
  Replay replay;
  with_threads(settings.run.threads, [&] {
    const Settings design = for_campaign(settings, injections);
    const Subject subject = prepare_subject(design, progress);
    const reliability::Testbed testbed(subject, design);
    replay.injection =
        reliability::run_campaign(testbed, injections, testbed.random().fork("injections"),
                                  progress, index)
            .at(index);
    reliability::replay(testbed, replay.injection, design.run.vcd, design.run.vcd_vectors);
    replay.target = testbed.state()[replay.injection.strike.target].name;
    replay.classes = subject.model.schema.classes;
  });
  return replay;
}

}  // namespace hdxbar
