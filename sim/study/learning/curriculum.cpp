#include "sim/study/learning/curriculum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "hdc/algebra/packed.hpp"
#include "hdc/error.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t usual_stream = 2000;
/// Bounds the memory that one simulation takes.
constexpr std::size_t longest_lecture = 8192;

void shuffle(std::vector<std::size_t>& indices, const RandomStream& random) {
  std::vector<std::size_t> order = random.permutation(indices.size());
  for (std::size_t& place : order) place = indices[place];
  indices = std::move(order);
}

/// The training samples, by the part that they play.
struct Roles {
  std::vector<std::size_t> first;
  std::vector<std::size_t> later;  ///< Of the known classes.
  std::vector<std::size_t> shots;
};

Roles cast_roles(std::span<const Label> labels, std::size_t known, const Settings& settings,
                 const RandomStream& random) {
  const TaskOptions& task = settings.task;
  Roles roles;
  const Split split = stratified_split(labels, 1 - task.stream.pretraining, random.fork("first"));
  const auto is_new = [&](std::size_t i) { return std::cmp_greater_equal(labels[i], known); };
  std::ranges::remove_copy_if(split.kept, std::back_inserter(roles.first), is_new);
  std::ranges::remove_copy_if(split.held_out, std::back_inserter(roles.later), is_new);
  shuffle(roles.later, random.fork("later"));
  std::map<Label, std::size_t> taken;
  for (const std::size_t i : random.fork("shots").permutation(labels.size())) {
    if (is_new(i) && taken[labels[i]]++ < task.online.shots) roles.shots.push_back(i);
  }
  return roles;
}

/// The shots, then the samples that the first model has not seen, and then all of them, round after
/// round.
std::vector<std::size_t> stream_order(const Roles& roles, const StreamOptions& options,
                                      const RandomStream& random) {
  std::vector<std::size_t> all = roles.first;
  all.insert(all.end(), roles.later.begin(), roles.later.end());
  const std::size_t usual = options.new_classes > 0 ? 0 : std::min(all.size(), usual_stream);
  const std::size_t length =
      roles.shots.size() +
      (options.samples == unspecified ? usual : static_cast<std::size_t>(options.samples));
  all.insert(all.end(), roles.shots.begin(), roles.shots.end());
  std::vector<std::size_t> order = roles.shots;
  order.insert(order.end(), roles.later.begin(), roles.later.end());
  for (std::size_t round = 0; order.size() < length; ++round) {
    shuffle(all, random.fork("round").fork(round));
    order.insert(order.end(), all.begin(), all.end());
  }
  order.resize(length);
  return order;
}

/// Tests fall after writes, at nearly even steps.
std::vector<Lecture> cut_into_lectures(const std::shared_ptr<const Samples>& pool,
                                       std::span<const std::size_t> order,
                                       const TaskOptions& task) {
  const std::size_t each = task.online.write_every;
  const std::size_t writes = divide_up(order.size(), each);
  const std::size_t tests = std::min(task.stream.checkpoints, writes);
  const std::size_t longest = round_up(longest_lecture, each);
  std::vector<Lecture> lectures;
  for (std::size_t test = 1, begin = 0; test <= tests; ++test) {
    const std::size_t end = std::min(order.size(), writes * test / tests * each);
    for (bool tested = true; begin < end; tested = false) {
      const std::span<const std::size_t> own = order.subspan(begin, std::min(longest, end - begin));
      lectures.push_back({pool, {own.begin(), own.end()}, tested});
      begin += own.size();
    }
  }
  return lectures;
}

}  // namespace

void check_learning(const Settings& settings) {
  const HardwareOptions& options = settings.hardware;
  require(options.search == Placement::crossbar,
          "a chip learns by writing its associative memory; set chip.search = crossbar");
  require(options.faults.upsets_per_query == 0,
          "upsets in a chip that learns are not modelled; set faults.upsets_per_query = 0");
  require(settings.model_file.empty() || settings.task.stream.new_classes == 0,
          "learn.new_classes keeps classes from the first model, but hdc.model is trained already");
}

Subject first_subject(const Settings& settings, std::shared_ptr<const Dataset> data,
                      std::optional<Model> model, const Progress& progress) {
  check_learning(settings);
  const std::size_t classes = data->schema.classes.size();
  const std::size_t added = settings.task.stream.new_classes;
  require(added + 2 <= classes,
          fmt::format("learn.new_classes is {}, but the first model must know 2 of the {} classes",
                      added, classes));
  const auto pool =
      data->train.texts.empty()
          ? std::shared_ptr<const Samples>(data, &data->train)
          : std::make_shared<const Samples>(training_samples(data->train, settings.hdc));
  const RandomStream random = RandomStream(settings.run.seed).fork("stream");
  const Roles roles = cast_roles(pool->labels, classes - added, settings, random);

  auto first = std::make_shared<Dataset>(
      Dataset{.schema = data->schema, .train = select(*pool, roles.first)});
  first->schema.classes.resize(classes - added);
  Subject subject = train_subject(settings, first, std::move(model), progress);
  subject.model.schema.classes = data->schema.classes;
  subject.model.cascade = class_vectors(subject.model.cascade, classes);
  subject.data = std::move(data);

  std::vector<bool> known(classes - added, true);
  known.resize(classes);
  subject.curriculum = std::make_shared<const Curriculum>(Curriculum{
      subject.model,
      {first, &first->train},
      std::move(known),
      cut_into_lectures(pool, stream_order(roles, settings.task.stream, random), settings.task)});
  return subject;
}

OnlineLearner start_learner(const Model& model, const std::vector<bool>& known,
                            const Samples& typical, const Settings& settings) {
  const BitMatrix queries = encode(model.encoder, typical);
  return {class_vectors(model.cascade, known.size()), known,
          all_examples(queries, typical.labels, known.size()), settings.task.online,
          RandomStream(settings.run.seed).fork("learner")};
}

void attend(OnlineLearner& learner, const Encoder& encoder, const Lecture& lecture,
            std::size_t write_every) {
  const Samples samples = select(*lecture.pool, lecture.order);
  const BitMatrix queries = encode(encoder, samples);
  for (std::size_t group = 0; group * write_every < samples.size(); ++group) {
    const Range own = block_of(group, write_every, samples.size());
    std::vector<std::uint32_t> rows(own.size());
    std::ranges::iota(rows, own.begin);
    learner.learn_and_write(select_rows(queries, rows),
                            std::span(samples.labels).subspan(own.begin, own.size()));
  }
}

LearningPoint point_of(std::size_t samples, std::span<const Label> answers,
                       std::span<const Label> labels, const std::vector<bool>& known) {
  std::array<double, 2> asked{};
  std::array<double, 2> right{};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::size_t kind = known[labels[i]] ? 0 : 1;
    ++asked.at(kind);
    right.at(kind) += answers[i] == labels[i] ? 1 : 0;
  }
  const auto share = [&](std::size_t kind) {
    return asked.at(kind) > 0 ? right.at(kind) / asked.at(kind) : NAN;
  };
  return {static_cast<double>(samples), agreement(answers, labels), share(0), share(1)};
}

void learn_in_software(Subject& subject, const Settings& settings, const Progress& progress) {
  auto course = std::make_shared<Curriculum>(*subject.curriculum);
  const Encoder& encoder = course->first.encoder;
  OnlineLearner learner =
      start_learner(course->first, course->known, subject.training_queries, settings);
  const BitMatrix queries = encode(encoder, subject.queries);
  std::size_t samples = 0;
  const auto test = [&] {
    course->curve.push_back(point_of(samples, classify(learner.searched(), queries).labels,
                                     subject.queries.labels, course->known));
  };
  for (std::size_t i = 0; i < course->lectures.size(); ++i) {
    progress("learning in software", i, course->lectures.size());
    const Lecture& lecture = course->lectures[i];
    if (lecture.tested) test();
    attend(learner, encoder, lecture, settings.task.online.write_every);
    samples += lecture.order.size();
  }
  test();
  subject.model.cascade = learner.searched();
  subject.curriculum = std::move(course);
}

}  // namespace hdxbar
