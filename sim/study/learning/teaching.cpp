#include "sim/study/learning/teaching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/array/cells.hpp"
#include "models/cost/prices.hpp"
#include "models/device/ageing.hpp"

namespace hdxbar {
namespace {

/// Beyond the numbers of the queries, whose noise the stream must not share.
constexpr std::uint64_t first_lesson = std::uint64_t{1} << 33U;

}  // namespace

LearningLedger::LearningLedger(const Subject& subject, std::size_t chips)
    : subject_(subject), share_(1 / static_cast<double>(chips)) {}

void LearningLedger::add_test(const ChipRun& run) {
  const LearningPoint point =
      point_of(samples_, labels_of(run), subject_.queries.labels, subject_.curriculum->known);
  if (tests_ == mean_.curve.size()) mean_.curve.push_back({point.samples});
  LearningPoint& mean = mean_.curve[tests_++];
  for (const auto figure : {&LearningPoint::all, &LearningPoint::known, &LearningPoint::added}) {
    mean.*figure += share_ * point.*figure;
  }
}

void LearningLedger::add_lecture(const ChipPlan& plan, const ChipRun& run,
                                 std::span<const Label> labels, double interval_s) {
  samples_ += labels.size();
  for (std::size_t i = 0; i < labels.size(); ++i)
    right_ += run.answers[i].label == labels[i] ? 1 : 0;
  const auto samples = static_cast<double>(labels.size());
  const double busy_s = static_cast<double>(run.cycles) * plan.clock_s();
  const double whole_s = std::max(busy_s, samples * interval_s);
  const PriceList prices(plan.options, run.record.parts, run.record.state);
  add_bill(mean_.energy_j, prices.energy_per_query(run.record.events, 1, whole_s), share_);
  add_bill(mean_.energy_j,
           prices.standby().energy({whole_s, busy_s, samples}, plan.options.power_gating), share_);
  mean_.time_s += share_ * busy_s;
}

void LearningLedger::add_last_test(const ChipPlan& plan, const ChipRun& run) {
  add_test(run);
  const LearningState& state = *plan.learning;
  double most = 0;
  for (const WriteMark& mark : state.marks) {
    mean_.column_writes += share_ * static_cast<double>(mark.writes);
    most = std::max(most, static_cast<double>(mark.writes));
  }
  DeviceOptions device = device_at(plan.options.array, plan.options.array.device.age_s);
  device.writes += most;
  mean_.most_writes += share_ * most;
  mean_.worn_share += share_ * worn_share(device);
  mean_.occasions += share_ * static_cast<double>(state.occasions);
  mean_.stream_accuracy +=
      samples_ == 0 ? NAN : share_ * static_cast<double>(right_) / static_cast<double>(samples_);
  tests_ = samples_ = right_ = 0;
}

ChipPlan teach_chip(const Subject& subject, const Settings& settings, ChipPlan plan,
                    const RandomStream& random, LearningLedger* ledger, const Progress& progress) {
  const Curriculum& course = *subject.curriculum;
  const StreamOptions& stream = settings.task.stream;
  const std::string key =
      course.resumed ? fmt::format("{} {}", random.key(), to_toml(settings, true)) : "";
  std::size_t attended = 0;
  if (course.resumed && course.resumed->contains(key)) {
    attended = course.resumed->at(key).first;
    plan.learning = std::make_shared<LearningState>(course.resumed->at(key).second);
    plan.learning->learner.grow(course.known.size());
  } else {
    plan.learning = std::make_shared<LearningState>(LearningState{
        start_learner(*plan.model, course.known, subject.training_queries, settings)});
  }

  const double start_s = settings.hardware.array.device.age_s;
  const auto time_at = [&](std::size_t place) {
    return start_s + static_cast<double>(place) * stream.interval_s;
  };
  double& age_s = plan.options.array.device.age_s;
  std::size_t length = 0;
  for (const Lecture& lecture : course.lectures) length += lecture.order.size();
  std::size_t done = 0;
  for (std::size_t i = 0; i < course.lectures.size(); done += course.lectures[i++].order.size()) {
    const Lecture& lecture = course.lectures[i];
    if (i < attended) continue;
    const Progress within = [&](std::string_view, std::size_t own, std::size_t total) {
      progress("learning", done + own * lecture.order.size() / total, length);
    };
    if (ledger != nullptr && lecture.tested) {
      age_s = time_at(done) + stream.test_delay_s;
      ledger->add_test(simulate_chip(plan, random,
                                     {.samples = &subject.queries,
                                      .requests = each_sample(subject.queries.size()),
                                      .progress = [&](auto...) { within("", 0, 1); }}));
    }
    const Samples samples = select(*lecture.pool, lecture.order);
    ChipJob job{.samples = &samples,
                .requests = each_sample(samples.size()),
                .first_number = first_lesson + done,
                .timing = settings.run.timing,
                .progress = within};
    for (std::size_t place = 1; place <= samples.size(); ++place) {
      const bool writes = place % settings.task.online.write_every == 0 || place == samples.size();
      job.requests[place - 1].lesson = {samples.labels[place - 1], writes, time_at(done + place)};
    }
    age_s = time_at(done);
    const ChipRun run = simulate_chip(plan, random, job);
    if (ledger != nullptr) ledger->add_lecture(plan, run, samples.labels, stream.interval_s);
  }
  if (course.resumed)
    course.resumed->insert_or_assign(key, std::pair(course.lectures.size(), *plan.learning));
  age_s = time_at(done) + stream.test_delay_s;
  return plan;
}

}  // namespace hdxbar
