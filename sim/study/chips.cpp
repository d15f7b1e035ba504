#include "sim/study/chips.hpp"

#include <algorithm>

#include "sim/chip/factorizer.hpp"
#include "sim/study/factorizer/problems.hpp"
#include "sim/study/learning/teaching.hpp"
#include "sim/study/ledger.hpp"
#include "sim/study/memory.hpp"

namespace hdxbar {
namespace {

ChipPlan plan_model(const Model& model, const Subject& subject, const Settings& settings,
                    const Progress& progress = no_progress) {
  const Samples& train =
      subject.curriculum ? *subject.curriculum->first_samples : subject.data->train;
  ChipPlan plan = subject.factorizer
                      ? plan_factorizer(subject.factorizer->codebook, subject.factorizer->network,
                                        settings.hardware)
                      : plan_chip({model, subject.training_queries, train, subject.memo, progress},
                                  settings.hardware);
  plan.blocks = settings.blocks;
  return plan;
}

/// A model that has learnt from what one chip, when new, makes of the training samples.
Model train_on_chip(const Subject& subject, const Settings& settings, const RandomStream& chip) {
  Settings new_chip = settings;
  new_chip.blocks = nullptr;
  HardwareOptions& encoding = new_chip.hardware;
  encoding.search = Placement::software;
  encoding.array.device.age_s = 0;
  encoding.faults = {};
  encoding.hardening = {};
  const Encode through_chip = [&](const Encoder& encoder, const Samples& samples) {
    Model model = subject.model;
    model.encoder = encoder;
    return simulate_chip(plan_model(model, subject, new_chip), chip,
                         {.samples = &samples,
                          .requests = each_sample(samples.size()),
                          // Beyond the numbers of the queries, whose noise it must not share.
                          .first_number = std::uint64_t{1} << 32U})
        .queries;
  };
  return train_model(subject.data->schema, subject.data->train, model_options(settings),
                     settings.run.seed, no_progress, through_chip);
}

/// Calls `use` with the plan that one chip follows, and with the chip's random stream.
template <class Use>
auto on_chip(const Subject& subject, const Settings& settings, const ChipPlan& plan,
             std::size_t chip, const Use& use, LearningLedger* learning = nullptr,
             const Progress& progress = no_progress) {
  const RandomStream random = chip_stream(settings, chip);
  if (subject.curriculum)
    return use(teach_chip(subject, settings, plan, random, learning, progress), random);
  const bool own_model = settings.train_on_chip && !subject.factorizer &&
                         settings.model_file.empty() &&
                         settings.hardware.design == DesignKind::pcm &&
                         settings.hardware.encoder == Placement::crossbar;
  if (!own_model) return use(plan, random);
  const Model model = train_on_chip(subject, settings, random);
  return use(plan_model(model, subject, settings), random);
}

QueryTiming pace_of(const Subject& subject, const Settings& settings, const ChipPlan& plan) {
  const RandomStream random = chip_stream(settings, 0);
  if (!subject.factorizer) return measure_pace(plan, subject.training_queries, random);
  const std::size_t some = std::min<std::size_t>(subject.queries.size(), 64);
  return measure_pace(plan, {.encoded = &subject.encoded, .requests = each_sample(some)}, random);
}

ChipJob job_for(const Subject& subject, const Settings& settings, const ChipPlan& plan) {
  return {.samples = &subject.queries,
          .encoded = &subject.encoded,
          .requests = each_sample(subject.queries.size()),
          .timing = settings.run.timing,
          .pace = pace_of(subject, settings, plan)};
}

/// What `simulate(plan, random, job)` gives for one chip and all the subject's queries.
template <class Simulate>
auto ask_chip(const Subject& subject, const Settings& settings, std::size_t chip,
              const Progress& progress, const Simulate& simulate) {
  const ChipPlan plan = plan_for(subject, settings, progress);
  ChipJob job = job_for(subject, settings, plan);
  job.keep_queries = true;
  job.progress = progress;
  return on_chip(
      subject, settings, plan, chip,
      [&](const ChipPlan& followed, const RandomStream& random) {
        return simulate(followed, random, job);
      },
      nullptr, progress);
}

}  // namespace

RandomStream chip_stream(const Settings& settings, std::size_t chip) {
  return RandomStream(settings.run.seed).fork("chips").fork(chip);
}

ChipPlan plan_for(const Subject& subject, const Settings& settings, const Progress& progress) {
  if (!subject.factorizer) require_memory(job_memory(*subject.data, settings, &subject.model));
  return plan_model(subject.curriculum ? subject.curriculum->first : subject.model, subject,
                    settings, progress);
}

HardwareSummary run_chips(const Subject& subject, const Settings& settings, const ChipPlan& plan,
                          const Progress& progress, std::size_t first_chip, FirstChip* kept) {
  ChipJob job = job_for(subject, settings, plan);
  job.keep_queries = kept != nullptr;
  Ledger ledger(subject);
  LearningLedger learning(subject, settings.run.chips);
  ChipPlan last = plan;
  for (std::size_t chip = 0; chip < settings.run.chips; ++chip) {
    job.progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
      progress(stage, chip * total + done, settings.run.chips * total);
    };
    on_chip(
        subject, settings, plan, first_chip + chip,
        [&](const ChipPlan& followed, const RandomStream& random) {
          ChipRun run = simulate_chip(followed, random, job);
          ledger.add(followed, run);
          if (subject.curriculum) learning.add_last_test(followed, run);
          last.options = followed.options;
          if (kept == nullptr || chip > 0) return;
          *kept = {.plan = plan};
          if (&followed == &plan && plan.options.faults.upsets_per_query == 0)
            kept->clean = std::move(run);
        },
        &learning, job.progress);
  }
  HardwareSummary summary = ledger.summary(last);
  if (subject.curriculum) summary.learning = learning.summary();
  return summary;
}

ClassScores scores_on_chip(const Subject& subject, const Settings& settings, std::size_t chip,
                           const Progress& progress) {
  return ask_chip(subject, settings, chip, progress, chip_scores);
}

BitMatrix queries_on_chip(const Subject& subject, const Settings& settings, std::size_t chip,
                          const Progress& progress) {
  return ask_chip(subject, settings, chip, progress, simulate_chip).queries;
}

std::vector<ArrayConductances> conductances_on_chip(const Subject& subject,
                                                    const Settings& settings, std::size_t chip) {
  return on_chip(subject, settings, plan_for(subject, settings), chip, chip_conductances);
}

void trace_chip(const Subject& subject, const Settings& settings, const ChipPlan& plan) {
  ChipJob job = job_for(subject, settings, plan);
  job.requests.resize(std::min(job.requests.size(), settings.run.vcd_queries));
  job.timing = Timing::cycle;
  job.vcd = settings.run.vcd;
  job.whole_vectors = settings.run.vcd_vectors;
  on_chip(subject, settings, plan, 0, [&](const ChipPlan& followed, const RandomStream& random) {
    simulate_chip(followed, random, job);
  });
}

}  // namespace hdxbar
