#include "sim/settings/task_settings.hpp"

#include <algorithm>

#include "hdc/samples.hpp"

namespace hdxbar {
namespace {

void declare_learning(SettingTable& table, TaskOptions& options) {
  constexpr double century_s = 3.2e9;
  StreamOptions& stream = options.stream;
  table.integer("learn.new_classes", stream.new_classes, {0, 10'000},
                "How many of the last classes the first model does not know");
  table.integer("learn.shots", options.online.shots, {1, 1'000'000},
                "The samples of each new class, which are bundled into its vector");
  table.quantity("learn.pretraining", stream.pretraining, Unit::fraction, {1e-6, 1},
                 "The share of the other classes' samples that the first model is trained on; the "
                 "stream brings the rest first");
  table
      .quantity("learn.samples", stream.samples, Unit::none, {0, 1e7},
                "The samples that make MASS updates; auto takes each training sample once, up to "
                "2000, or none if there are new classes")
      .or_automatic(stream.samples);
  table.integer("learn.write_every", options.online.write_every, {1, 1'000'000},
                "Samples from one write of the changed columns to the next");
  table.quantity("learn.rate", options.online.rate, Unit::none, {0, 10},
                 "What a whole error adds to a sample's own score, in typical best scores; 0 takes "
                 "0.05, and less above 32 samples a write");
  table.quantity("learn.interval", stream.interval_s, Unit::second, {0, century_s},
                 "The time from one sample to the next, in which the chip ages");
  table.integer("learn.checkpoints", stream.checkpoints, {1, 1000},
                "Tests along the stream, besides the one before it");
  table.quantity("learn.test_delay", stream.test_delay_s, Unit::second, {0, century_s},
                 "How much older the chip is in a test than at that point of the stream");
  table.act_if("learn.", options.kind == Task::learn, "run.task is not learn");
}

void declare_factorizer(SettingTable& table, TaskOptions& options) {
  FactorizerOptions& network = options.factorizer;
  table.integer("factorizer.factors", network.factors, {2, 16}, "The vectors in each product");
  table.integer("factorizer.codebook", network.codebook, {2, most_classes},
                "The vectors that each factor may be");
  table.quantity("factorizer.threshold", network.threshold, Unit::none, {0, 1},
                 "The least similarity that is projected; 0 to suit the sizes");
  table.quantity("factorizer.convergence", network.convergence, Unit::none, {0, 1},
                 "The similarity above which the search ends");
  table.integer("factorizer.iterations", network.iterations, {0, 10'000'000},
                "The most for one problem; 0 for as much work as trying every combination, within "
                "100 to 100000");
  table.act_if("factorizer.", options.kind == Task::factorize, "run.task is not factorize");
}

}  // namespace

void declare_settings(SettingTable& table, TaskOptions& options) {
  table.choice(
      "run.task", options.kind, {task_names.begin(), task_names.end()},
      "What the chips do. `hdxbar learn` and `hdxbar factorize` set it; a sweep takes any");
  declare_learning(table, options);
  declare_factorizer(table, options);
}

void mark_unused_by_task(SettingTable& table, const TaskOptions& options) {
  const auto among = [](std::vector<std::string_view> starts) {
    return [starts = std::move(starts)](std::string_view key) {
      return key != "hdc.dimensions" && std::ranges::any_of(starts, [&](std::string_view own) {
               return key.starts_with(own);
             });
    };
  };
  table.act_if(
      among({"hdc.cascade", "hdc.threshold", "hdc.proxies", "hdc.tolerance", "hdc.train_on_chip"}),
      options.kind != Task::learn, "a chip that learns starts from one flat model");
  table.act_if(among({"data.", "hdc.", "chip.encoder", "chip.weights", "chip.levels", "chip.slices",
                      "chip.clip", "chip.differential", "chip.partitions", "chip.query_bits",
                      "chip.counter_bits", "chip.pipelined", "input.range", "sense.",
                      "faults.query_error_rate", "baseline.weight_bits"}),
               options.kind != Task::factorize, "a factorizer has a codebook, and no classifier");
  table.act_if("baseline.dither", options.kind == Task::factorize, "run.task is not factorize");
}

}  // namespace hdxbar
