#include "sim/study/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "models/limits.hpp"
#include "sim/study/device/sampling.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/run.hpp"
#include "sim/study/search/design_space.hpp"
#include "sim/study/search/validation.hpp"
#include "sim/study/stopwatch.hpp"

namespace hdxbar {
namespace design_search {
namespace {

constexpr std::size_t finalist_chips = 2;
/// Finalists are the most accurate trials in bands of cost that are this far apart.
constexpr double band_ratio = 1.08;
/// Beyond this a learned base takes long to train, and gains little.
constexpr std::size_t most_learned_dimensions = 1024;

Trial trial_of(const HardwareSummary& hardware) {
  return {.accuracy = hardware.accuracy.mean,
          .balanced_accuracy = hardware.answers.mean()[Metric::balanced_accuracy],
          .f1 = hardware.answers.mean()[Metric::f1],
          .energy_j = total_of(hardware.costs.energy_j),
          .latency_s = hardware.latency.mean_s,
          .area_m2 = total_of(hardware.costs.area_m2)};
}

/// Whether a full tile's sneak currents would rival its signal. They grow with the product of the
/// first-order drops along a row and a column, taken here for devices at an eighth of g_max.
bool sneaks_too_much(const HardwareOptions& options) {
  const ArrayOptions array = with_process(options).array;
  const auto drop = [&](double segment_ohm, std::size_t devices) {
    return segment_ohm * array.device.g_max_s / 8 * std::pow(devices, 2) / 2;
  };
  return drop(array.row_resistance_ohm, 2 * array.tile_columns) *
             drop(array.column_resistance_ohm, array.tile_rows) >
         1;
}

class Optimiser {
 public:
  Optimiser(const Settings& settings, const DesignSpace& space, const Dataset& data,
            DesignSearch& search, const Progress& progress)
      : settings_(settings),
        space_(space),
        options_(search.options),
        trials_(search.trials),
        validator_(data, settings.hdc, [this, &progress](auto... /*within a trial*/) {
          progress(stage_, done_, total_);
        }) {}

  /// Walks from the given design and from a few far ones, always trying the neighbours of the most
  /// promising design so far.
  void screen() {
    stage_ = "screening designs";
    total_ = options_.trials;
    seen_.insert(space_.origin());
    try_design(space_.origin());
    try_starts();
    for (std::size_t turn = 0; !open_.empty() && trials_.size() < options_.trials; ++turn) {
      const double price = turn % 2 == 0 ? 0.7 : 2;
      const auto best_of_open = [&](std::optional<DesignKind> shunned) {
        return *std::ranges::min_element(open_, {}, [&](std::size_t trial) {
          return std::pair(trials_[trial].chip == shunned, promise(trial, price));
        });
      };
      // The kind of chip that is behind gets every fourth turn, so that it has a front too.
      const std::size_t leader = best_of_open({});
      expand(turn % 4 == 3 ? best_of_open(trials_[leader].chip) : leader, price);
    }
    for (Trial& trial : trials_) {
      trial.on_front = !is_dominated(trial, false);
      trial.on_own_front = !is_dominated(trial, true);
    }
  }

  /// The cheapest finalist that holds up on the folds that screening did not use. The best of many
  /// noisy trials is mostly the luckiest, so its own score cannot be trusted.
  std::size_t choose() {
    stage_ = "checking finalists";
    const std::vector<std::size_t> all = finalists();
    total_ = all.size();
    for (done_ = 0; done_ < all.size(); ++done_) {
      if (holds_up(all[done_]) && survives_exact_wires(all[done_])) return all[done_];
    }
    return 0;
  }

  const Design& design(std::size_t trial) const { return designs_[trial]; }

 private:
  double cost(std::size_t trial) const { return trials_[trial].cost(options_.objective); }
  double loss(std::size_t trial) const {
    return trials_[0].merit(options_.metric) - trials_[trial].merit(options_.metric);
  }

  void try_design(const Design& design) {
    done_ = trials_.size();
    const Settings settings = space_.apply(settings_, design);
    trials_.push_back(trial_of(validator_.evaluate(settings, 0, 1, true)));
    trials_.back().design = space_.describe(design);
    trials_.back().chip = settings.hardware.design;
    designs_.push_back(design);
    open_.insert(done_);
  }

  /// The settings of a design that has not been seen, unless it is not worth a trial.
  std::optional<Settings> worth_trying(const Design& design) const {
    if (seen_.contains(design)) return {};
    try {
      Settings settings = space_.apply(settings_, design);
      if (settings.hardware.design == DesignKind::pcm && sneaks_too_much(settings.hardware))
        return {};
      if (settings.hdc.base == BaseKind::learned && settings_.hdc.base == BaseKind::random &&
          settings.hdc.dimensions > most_learned_dimensions) {
        return {};
      }
      model_options(settings);  // It refuses a chip whose noise cannot be measured.
      return settings;
    } catch (const InputError&) {
      return {};
    }
  }

  /// False also if the trials are used up, or if the other settings rule it out, as chip.partitions
  /// does a design with few tiles.
  bool try_neighbour(const Design& design) {
    if (trials_.size() == options_.trials || !worth_trying(design)) return false;
    seen_.insert(design);
    try {
      try_design(design);
    } catch (const InputError&) {
      return false;
    }
    return true;
  }

  void train_ahead(std::span<const Design> designs) {
    std::vector<Settings> wanted;
    for (const Design& design : designs) {
      if (trials_.size() + wanted.size() == options_.trials) break;
      if (const auto settings = worth_trying(design)) wanted.push_back(*settings);
    }
    validator_.train_ahead(wanted, {0, 1}, true);
  }

  /// A learned base pays only at few dimensions, where no walk of small steps would come with a
  /// random one. Each kind of chip gets the smallest that is nearly good enough, and a smaller
  /// random one.
  void try_starts() {
    for (const char* chip : design_names) {
      const Design start =
          space_.moved(space_.origin(), {{"chip.design", chip}, {"hdc.cascade", "none"}});
      const Design learned = space_.moved(start, {{"hdc.base", "learned"},
                                                  {"hdc.input_noise", "0.3"},
                                                  {"hdc.base_bits", "3"},
                                                  {"baseline.weight_bits", "4"},
                                                  {"baseline.lanes", "1024"}});
      for (const char* dimensions : {"64", "128", "256", "512"}) {
        const Design sized = space_.moved(learned, {{"hdc.dimensions", dimensions}});
        if (try_neighbour(sized) && loss(trials_.size() - 1) <= options_.max_loss / 2) break;
      }
      try_neighbour(space_.moved(start, {{"hdc.trainer", "margin"}, {"hdc.dimensions", "2048"}}));
    }
    try_neighbour(
        space_.moved(space_.origin(), {{"hdc.trainer", "margin"}, {"hdc.cascade", "progressive"}}));
  }

  /// Tries each neighbour, and then all the steps that helped at once.
  void expand(std::size_t trial, double price) {
    open_.erase(trial);
    const Design from = designs_[trial];
    std::map<double, Design> helpful;
    const std::vector<Design> neighbours = space_.neighbours(from);
    train_ahead(neighbours);
    for (const Design& design : neighbours) {
      if (!try_neighbour(design)) continue;
      const std::size_t tried = trials_.size() - 1;
      // A step that saves next to nothing has mostly been lucky.
      if (promise(tried, price) < promise(trial, price) && cost(tried) < 0.99 * cost(trial)) {
        helpful[promise(tried, price)] = design;
      }
    }
    std::vector<Design> steps;
    steps.reserve(helpful.size());
    for (const auto& [own_promise, design] : helpful) steps.push_back(design);
    try_neighbour(space_.combined(from, steps));
  }

  /// Less is better. Losing all that is allowed must buy a factor of exp(price) in cost. The square
  /// lets small losses, which are mostly noise, go nearly free.
  double promise(std::size_t trial, double price) const {
    const double spent = std::max(0.0, loss(trial)) / std::max(options_.max_loss, 0.005);
    return std::log(cost(trial)) + price * spent * spent;
  }

  bool is_dominated(const Trial& trial, bool by_own_kind) const {
    const auto merits = [&](const Trial& some) {
      return std::pair(some.merit(options_.metric), -some.cost(options_.objective));
    };
    const auto own = merits(trial);
    return std::ranges::any_of(trials_, [&](const Trial& other) {
      const auto rival = merits(other);
      return (!by_own_kind || other.chip == trial.chip) && rival.first >= own.first &&
             rival.second >= own.second && rival != own;
    });
  }

  /// The cheapest first.
  std::vector<std::size_t> finalists() const {
    std::map<double, std::size_t> bands;
    for (std::size_t trial = 1; trial < trials_.size(); ++trial) {
      if (cost(trial) >= cost(0) || loss(trial) > options_.max_loss) continue;
      const double band = std::floor(std::log(cost(trial) / cost(0)) / std::log(band_ratio));
      std::size_t& best = bands.try_emplace(band, trial).first->second;
      if (std::pair(loss(trial), cost(trial)) < std::pair(loss(best), cost(best))) best = trial;
    }
    std::vector<std::size_t> chosen;
    chosen.reserve(bands.size());
    for (const auto& [band, trial] : bands) chosen.push_back(trial);
    return chosen;
  }

  /// The whole interval of the loss must be allowed. A trial leaves as soon as its mean is not.
  bool holds_up(std::size_t trial) {
    PairedLoss paired(options_.metric);
    const Settings design = space_.apply(settings_, designs_[trial]);
    std::optional<Interval>& found = trials_[trial].loss;
    for (std::size_t fold = 1; fold < validator_.folds(); ++fold) {
      if (baselines_.size() < fold) {
        baselines_.push_back(
            validator_.evaluate(space_.apply(settings_, space_.origin()), fold, finalist_chips));
      }
      if ((fold - 1) % thread_count() == 0) {
        validator_.train_ahead({&design, 1},
                               {fold, std::min(fold + thread_count(), validator_.folds())});
      }
      paired.add(baselines_[fold - 1], validator_.evaluate(design, fold, finalist_chips));
      found = paired.interval();
      if (found->mean > options_.max_loss) return false;
    }
    return found->high <= options_.max_loss;
  }

  /// A search must not profit from an error of the fast wire model.
  bool survives_exact_wires(std::size_t trial) {
    Settings design = space_.apply(settings_, designs_[trial]);
    if (design.hardware.design != DesignKind::pcm) return true;
    WireModel& model = design.hardware.array.wire_model;
    if (model == WireModel::exact || !resists(with_process(design.hardware).array)) return true;
    const HardwareSummary fast = validator_.evaluate(design, 1, 1);
    model = WireModel::exact;
    PairedLoss paired(options_.metric);
    paired.add(fast, validator_.evaluate(design, 1, 1));
    return trials_[trial].exact_wires_loss.emplace(paired.interval()).low <= 0;
  }

  const Settings& settings_;
  const DesignSpace& space_;
  const DesignSearchOptions& options_;
  std::vector<Trial>& trials_;
  std::vector<Design> designs_;
  std::set<Design> seen_;
  std::set<std::size_t> open_;  ///< The trials whose neighbours have not been tried.
  std::vector<HardwareSummary> baselines_;
  std::string_view stage_;
  std::size_t done_ = 0;
  std::size_t total_ = 1;
  CrossValidator validator_;
};

void add_notes(DesignSearch& search) {
  search.notes = search.best.notes;
  if (search.baseline.settings.run.repeats > 1) {
    search.notes.emplace_back("run.repeats has no effect, because a search takes one seed.");
  }
  if (search.winner == 0) {
    search.notes.emplace_back(
        "No cheaper design was shown to stay within the loss. With few training samples only a "
        "large --max-loss can be shown.");
  }
  if (search.test_loss.mean > search.options.max_loss) {
    search.notes.push_back(fmt::format(
        "On the test data the best design loses {:.2f} points, more than the {:g} that it kept to "
        "on the training data.",
        100 * search.test_loss.mean, 100 * search.options.max_loss));
  }
  const ArrayOptions& before = search.baseline.settings.hardware.array;
  const ArrayOptions& after = search.best.settings.hardware.array;
  if (!resists(with_process(search.best.settings.hardware).array) &&
      (after.tile_rows > before.tile_rows || after.tile_columns > before.tile_columns)) {
    search.notes.emplace_back(
        "The best design has larger tiles, which ideal wires favour. Leave array.row_resistance "
        "and "
        "array.column_resistance at auto, or name array.rows and array.columns in search.keep.");
  }
}

void explore(const Settings& given, DesignSearch& search, const Progress& progress) {
  const Subject subject = prepare_subject(given, progress);
  Settings searching = given;
  searching.study.design_search = search.options;
  const DesignSpace space(searching, subject.model.record, kind_of(subject.model.encoder));
  Optimiser optimiser(searching, space, *subject.data, search, progress);
  optimiser.screen();
  search.winner = optimiser.choose();

  Settings untraced = given;
  untraced.run.vcd.clear();
  search.baseline = run_subject(subject, untraced, false, progress);
  const Settings best =
      search.winner == 0 ? given : space.apply(given, optimiser.design(search.winner));
  search.best =
      run_subject(prepare_subject(best, subject.data, {}, progress), best, false, progress);
  search.best.conductances = conductance_histograms(search.best.settings);
}

}  // namespace
}  // namespace design_search

double Trial::cost(Objective objective) const {
  return std::array{energy_j, latency_s, area_m2}[static_cast<std::size_t>(objective)];
}

double Trial::merit(Metric metric) const {
  return std::array{accuracy, balanced_accuracy, f1}[static_cast<std::size_t>(metric)];
}

DesignSearch search_designs(const Settings& settings, const Progress& progress) {
  require_classifying(settings, "a search");
  require(settings.model_file.empty(),
          "a search trains its own models, and holds out samples that hdc.model has seen; to vary "
          "the chip around a saved model, use `hdxbar sweep`");
  require(settings.hardware.encoder == Placement::crossbar ||
              settings.hardware.search == Placement::crossbar,
          "chip.encoder and chip.search are both software, so there is no chip to search for");
  check_waveform_file(settings);
  Stopwatch watch;
  DesignSearch found{.options = settings.study.design_search};
  Settings given = settings;
  given.study.design_search = {};
  std::erase_if(given.given, [](const std::string& key) { return key.starts_with("search."); });
  with_threads(given.run.threads, [&] { design_search::explore(given, found, progress); });

  design_search::PairedLoss paired(found.options.metric);
  paired.add(*found.baseline.hardware, *found.best.hardware);
  found.test_loss = paired.interval();
  found.gain = design_search::trial_of(*found.baseline.hardware).cost(found.options.objective) /
               design_search::trial_of(*found.best.hardware).cost(found.options.objective);
  design_search::add_notes(found);
  found.total_s = watch.lap();
  return found;
}

}  // namespace hdxbar
