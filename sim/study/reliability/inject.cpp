#include "sim/study/reliability/inject.hpp"

#include "hdc/parallel.hpp"
#include "sim/study/device/sampling.hpp"
#include "sim/study/input_files.hpp"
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

}  // namespace

Reliability inject_study(const Settings& settings, std::size_t injections, double goal,
                         const Progress& progress) {
  check_waveform_file(settings);
  Reliability study{.request = settings, .goal = goal};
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
    study.injections = testbed.draw(injections);
    testbed.run(study.injections, progress);
    study.campaign_s = watch.lap();
    study.risk = reliability::assess_risk(testbed, study.injections, design.environment);
    study.mission = reliability::simulate_mission(subject, design, testbed, progress);
    if (goal > 1) study.plans = reliability::plan_hardening(subject, first_chip, study, progress);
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
    replay.injection = testbed.draw(injections).at(index);
    testbed.replay(replay.injection, design.run.vcd, design.run.vcd_vectors);
    replay.target = testbed.state()[replay.injection.strike.target].name;
    replay.classes = subject.model.schema.classes;
  });
  return replay;
}

}  // namespace hdxbar
