// Small settings, subjects and chips for tests.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "sim/cli/cli.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/run.hpp"

namespace hdxbar {

/// Each word is a config, or else an assignment.
inline Settings settings_from(const std::vector<std::string>& words) {
  std::vector<std::string> configs;
  std::vector<Assignment> assignments;
  for (const std::string& word : words) {
    if (!word.contains('=')) {
      configs.push_back(word);
    } else {
      assignments.push_back(parse_assignment(word));
    }
  }
  return load_settings(configs, assignments);
}

inline std::vector<std::string> operator+(std::vector<std::string> first,
                                          const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A problem that trains in milliseconds: 12 classes, 96 test samples, and two short tiles.
inline const std::vector<std::string> small_problem{"data.set=synthetic",
                                                    "data.synthetic.classes=12",
                                                    "data.synthetic.features=21",
                                                    "data.synthetic.samples_per_class=40",
                                                    "hdc.dimensions=300",
                                                    "hdc.epochs=5",
                                                    "hdc.bandwidth=1",
                                                    "hdc.scaling=shared",
                                                    "hdc.density=1",
                                                    "hdc.regularisation=0",
                                                    "hdc.cascade=none",
                                                    "run.chips=2"};

/// The first chip of a design, with all that it points to.
struct Bench {
  explicit Bench(const std::vector<std::string>& words)
      : settings(settings_from(words)),
        subject(prepare_subject(settings)),
        plan(plan_for(subject, settings)) {}
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() = default;

  ChipJob job(Timing timing = Timing::transaction) const {
    return {.samples = &subject.queries,
            .encoded = &subject.encoded,
            .requests = each_sample(subject.queries.size()),
            .timing = timing,
            .pace = measure_pace(plan, subject.training_queries, chip_stream(settings, 0)),
            .keep_queries = true};
  }
  ChipRun run(const ChipJob& wanted) const {
    return simulate_chip(plan, chip_stream(settings, 0), wanted);
  }
  ChipRun run() const { return run(job()); }

  Settings settings;
  Subject subject;
  ChipPlan plan;
};

/// Labelled sentences in four made-up languages, each with its own taste in letter pairs.
inline std::string made_up_texts(std::size_t count = 160) {
  const RandomStream random(11);
  std::string text;
  for (std::size_t line = 0; line < count; ++line) {
    const std::size_t language = line % 4;
    text += "language" + std::to_string(language) + '\t';
    const RandomStream own = random.fork(line);
    std::size_t letter = own.below(0, 20);
    for (std::size_t i = 1; i < 40 + line % 23; ++i) {
      letter = (letter * (2 * language + 1) + language + own.below(i, 4)) % 20;
      text += static_cast<char>('a' + letter);
      if (i % 7 == 0) text += ' ';
    }
    text += '\n';
  }
  return text;
}

/// A recording with three channels, in which each of three gestures has its own levels.
inline std::string made_up_signal() {
  const RandomStream random(12);
  std::string text = "a,b,c,label\n";
  for (std::size_t step = 0; step < 600; ++step) {
    const std::size_t gesture = step / 200;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      text +=
          std::to_string((gesture + channel) % 3 * 10 + random.below(3 * step + channel, 14)) + ',';
    }
    text += "gesture" + std::to_string(gesture) + '\n';
  }
  return text;
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string errors;
};

inline Outcome command_line(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  std::ostringstream errors;
  const int status = run_cli(arguments, out, errors);
  return {status, out.str(), errors.str()};
}

/// The words as arguments of a command: `--set` goes before each assignment.
inline std::vector<std::string> as_arguments(const std::vector<std::string>& words) {
  std::vector<std::string> arguments;
  for (const std::string& word : words) {
    if (word.contains('=')) arguments.emplace_back("--set");
    arguments.push_back(word);
  }
  return arguments;
}

}  // namespace hdxbar
