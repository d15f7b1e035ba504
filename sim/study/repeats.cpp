#include "sim/study/repeats.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/study/notes.hpp"
#include "sim/study/paired.hpp"

namespace hdxbar {
namespace {

/// The same part of each seed's result.
template <class T>
class SeedParts {
 public:
  explicit SeedParts(std::vector<const T*> parts) : parts_(std::move(parts)) {}

  /// What `get`, a member or a function, gives for each.
  template <class Get>
  auto values(const Get& get) const {
    std::vector<std::remove_cvref_t<std::invoke_result_t<Get, const T&>>> all;
    all.reserve(parts_.size());
    for (const T* part : parts_) all.push_back(std::invoke(get, *part));
    return all;
  }
  /// `get` gives a reference.
  template <class Get>
  auto within(const Get& get) const {
    using Inner = std::remove_cvref_t<std::invoke_result_t<Get, const T&>>;
    return SeedParts<Inner>(values([&](const T& part) { return &std::invoke(get, part); }));
  }
  template <class Get>
  double mean(const Get& get) const {
    return moments_of(
               values([&](const T& part) { return static_cast<double>(std::invoke(get, part)); }))
        .mean;
  }
  void average(T& into, std::initializer_list<double T::*> members) const {
    for (const auto member : members) into.*member = mean(member);
  }
  std::span<const T* const> all() const { return parts_; }

 private:
  std::vector<const T*> parts_;
};

Interval share_over_seeds(std::span<const double> shares) {
  const auto [mean, low, high] = mean_interval(shares);
  return {mean, std::max(low, 0.0), std::min(high, 1.0)};
}

/// A line's price can differ between seeds, as that of a memory does with its size.
Bill mean_bill(const SeedParts<Bill>& bills) {
  Bill mean;
  const auto seeds = static_cast<double>(bills.all().size());
  for (const Bill* bill : bills.all()) add_bill(mean, *bill, 1 / seeds);
  return mean;
}

Costs mean_costs(const SeedParts<Costs>& seeds) {
  Costs mean{.energy_j = mean_bill(seeds.within(&Costs::energy_j)),
             .area_m2 = mean_bill(seeds.within(&Costs::area_m2))};
  seeds.average(mean, {&Costs::throughput_hz, &Costs::rate_hz, &Costs::operations});
  // The curves have the same rates as far as they go, and then end each at its own throughput.
  const std::size_t points =
      std::ranges::min(seeds.values([](const Costs& costs) { return costs.power_curve.size(); }));
  for (std::size_t i = 0; i < points; ++i) {
    seeds
        .within([&](const Costs& costs) -> const PowerAtRate& {
          return i + 1 < points ? costs.power_curve[i] : costs.power_curve.back();
        })
        .average(mean.power_curve.emplace_back(),
                 {&PowerAtRate::rate_hz, &PowerAtRate::always_on_w, &PowerAtRate::gated_w});
  }
  return mean;
}

void add_counts(Histogram& sum, const Histogram& counts) {
  for (const auto& [value, count] : counts) sum[value] += count;
}

Histogram pooled(const SeedParts<Histogram>& seeds) {
  Histogram all;
  for (const Histogram* seed : seeds.all()) add_counts(all, *seed);
  return all;
}

/// As far as all the curves go. They differ in length only if the seeds' splits do.
LearningCurve mean_curve(const SeedParts<LearningCurve>& seeds) {
  LearningCurve mean(std::ranges::min(seeds.values(&LearningCurve::size)));
  for (std::size_t i = 0; i < mean.size(); ++i) {
    using Point = LearningPoint;
    seeds.within([i](const LearningCurve& curve) -> const Point& { return curve[i]; })
        .average(mean[i], {&Point::samples, &Point::all, &Point::known, &Point::added});
  }
  return mean;
}

template <class Chips>
std::optional<LearningSummary> mean_learning(const SeedParts<Chips>& chips) {
  if (!chips.all().front()->learning) return std::nullopt;
  using Summary = LearningSummary;
  const auto seeds = chips.within([](const Chips& own) -> const Summary& { return *own.learning; });
  Summary mean{mean_curve(seeds.within(&Summary::curve)),
               mean_bill(seeds.within(&Summary::energy_j))};
  seeds.average(mean, {&Summary::time_s, &Summary::stream_accuracy, &Summary::occasions,
                       &Summary::column_writes, &Summary::most_writes, &Summary::worn_share});
  return mean;
}

void add_totals(HardwareSummary& sum, const HardwareSummary& seed) {
  using Chips = HardwareSummary;
  for (const auto list :
       {&Chips::chip_accuracies, &Chips::chip_energies_j, &Chips::chip_latencies_s})
    (sum.*list).insert((sum.*list).end(), (seed.*list).begin(), (seed.*list).end());
  for (const auto count :
       {&Chips::conversions, &Chips::clipped, &Chips::saturated, &Chips::saturated_gains,
        &Chips::upsets, &Chips::retried, &Chips::errors, &Chips::timeouts})
    sum.*count += seed.*count;
  sum.stuck += seed.stuck;
  for (const auto& [name, error] : seed.array_errors) sum.array_errors[name] += error;
  for (const auto& [pair, count] : seed.confusions) sum.confusions[pair] += count;
  add_counts(sum.latency_cycles, seed.latency_cycles);
  add_counts(sum.iterations, seed.iterations);
}

HardwareSummary mean_hardware(const SeedParts<HardwareSummary>& seeds) {
  using Chips = HardwareSummary;
  Chips mean = *seeds.all().front();
  for (const Chips* seed : seeds.all().subspan(1)) add_totals(mean, *seed);
  mean.answers.pool(seeds.within(&Chips::answers).all().subspan(1));
  mean.accuracy = share_over_seeds(seeds.within(&Chips::accuracy).values(&Interval::mean));
  seeds.average(mean, {&Chips::agreement, &Chips::comparisons_per_query,
                       &Chips::dimensions_per_query, &Chips::availability});
  mean.devices = std::llround(seeds.mean(&Chips::devices));
  mean.state_bits = std::llround(seeds.mean(&Chips::state_bits));
  mean.costs = mean_costs(seeds.within(&Chips::costs));
  mean.learning = mean_learning(seeds);
  for (const auto upkeep : {&Chips::programming, &Chips::calibration, &Chips::scrubbing})
    seeds.within(upkeep).average(mean.*upkeep, {&Upkeep::energy_j, &Upkeep::time_s});

  seeds.within(&Chips::latency)
      .average(mean.latency, {&Latency::mean_s, &Latency::stall_s, &Latency::wake_s});
  for (const auto& [figure, rank] :
       {std::pair{&Latency::median_s, 0.5}, {&Latency::p99_s, 0.99}, {&Latency::worst_s, 1.0}})
    mean.latency.*figure =
        static_cast<double>(quantile_of(mean.latency_cycles, rank)) * mean.clock_s;
  for (auto& block : mean.utilisation) {
    block.second = seeds.mean([&](const Chips& seed) {
      const auto own =
          std::ranges::find(seed.utilisation, block.first, &std::pair<std::string, double>::first);
      return own == seed.utilisation.end() ? 0 : own->second;
    });
  }
  return mean;
}

Explanation mean_explanation(const SeedParts<Explanation>& seeds, double overlap) {
  Explanation mean{mean_over_seeds(seeds.values(&Explanation::mapping), overlap)};
  for (const EffectLoss& effect : seeds.all().front()->effects) {
    const auto over_seeds = [&](Interval EffectLoss::* loss) {
      const auto of_seed = [&](const Explanation& seed) {
        const auto own = std::ranges::find(seed.effects, effect.effect, &EffectLoss::effect);
        return own == seed.effects.end() ? Interval() : *own.*loss;
      };
      return mean_over_seeds(seeds.values(of_seed), overlap);
    };
    mean.effects.push_back(
        {effect.effect, over_seeds(&EffectLoss::alone), over_seeds(&EffectLoss::left_out)});
  }
  return mean;
}

/// Chips of one seed share a model, so they are not quite as many independent draws.
Yield mean_yield(const SeedParts<Yield>& seeds, std::size_t chips) {
  Yield mean{seeds.mean(&Yield::least_accuracy)};
  for (const Yield* seed : seeds.all()) mean.good_chips += seed->good_chips;
  mean.share = share_interval(mean.good_chips, chips);
  const Interval between = share_over_seeds(seeds.within(&Yield::share).values(&Interval::mean));
  mean.share.low = std::min(mean.share.low, between.low);
  mean.share.high = std::max(mean.share.high, between.high);
  return mean;
}

void average_reference(ReferenceSummary& mean, const SeedParts<ReferenceSummary>& seeds) {
  using Reference = ReferenceSummary;
  mean.accuracy = share_over_seeds(seeds.within(&Reference::accuracy).values(&Interval::mean));
  mean.metrics = mean_of(seeds.values(&Reference::metrics));
  mean.curve = mean_curve(seeds.within(&Reference::curve));
  mean.iterations = pooled(seeds.within(&Reference::iterations));
  seeds.average(mean, {&Reference::top5_accuracy, &Reference::comparisons_per_query,
                       &Reference::dimensions_per_query});
}

DigitalTwin mean_twin(const SeedParts<DigitalTwin>& seeds) {
  return {seeds.mean(&DigitalTwin::accuracy),
          seeds.mean(&DigitalTwin::latency_s),
          mean_costs(seeds.within(&DigitalTwin::costs)),
          seeds.all().front()->choices,
          mean_learning(seeds),
          pooled(seeds.within(&DigitalTwin::iterations))};
}

std::vector<std::string> notes_of_seeds(const SeedParts<Result>& seeds) {
  return join_notes(seeds.values(&Result::notes), [&](std::span<const std::size_t> some) {
    std::vector<std::string> numbers;
    for (const std::size_t i : some)
      numbers.push_back(std::to_string(seeds.all()[i]->settings.run.seed));
    return (some.size() == 1 ? "With seed " : "With seeds ") + listed(numbers);
  });
}

}  // namespace

Settings repeat_settings(Settings settings, std::size_t index) {
  if (index == 0) return settings;
  settings.run.seed += index;
  settings.run.data_digest.clear();
  settings.run.vcd.clear();
  std::erase_if(settings.given, [](const std::string& key) { return key.starts_with("run.vcd"); });
  return settings;
}

double query_overlap(std::span<const Result> seeds) {
  const DataSummary& first = seeds.front().data;
  const auto all_have = [&](std::string DataSummary::* digest) {
    return std::ranges::all_of(
        seeds, [&](const Result& seed) { return seed.data.*digest == first.*digest; });
  };
  if (all_have(&DataSummary::queries_digest)) return 1;
  const std::size_t pool =
      first.test_samples + (all_have(&DataSummary::digest) ? 0 : first.train_samples);
  return static_cast<double>(first.queries) / static_cast<double>(pool);
}

Result mean_result(std::vector<Result> seeds) {
  if (seeds.size() == 1) return std::move(seeds.front());
  std::vector<const Result*> places(seeds.size());
  std::ranges::transform(seeds, places.begin(), [](const Result& seed) { return &seed; });
  const SeedParts<Result> all(std::move(places));
  const auto present = [&](auto member) {
    return all.within([&](const Result& seed) -> const auto& { return *(seed.*member); });
  };
  const double overlap = query_overlap(seeds);
  const auto loss_in = [&](Metric metric) {
    const auto of_seed = [&](const Result& seed) {
      const Answers& chips = seed.hardware->answers;
      return paired_difference(metric, chips.all_giving(seed.reference_labels), chips);
    };
    return mean_over_seeds(all.values(of_seed), overlap);
  };

  Result mean = seeds.front();
  average_reference(mean.reference, all.within(&Result::reference));
  HardwareSummary& hardware = mean.hardware.emplace(mean_hardware(present(&Result::hardware)));
  hardware.loss = loss_in(Metric::accuracy);
  hardware.balanced_loss = loss_in(Metric::balanced_accuracy);
  hardware.f1_loss = loss_in(Metric::f1);
  mean.yield = mean_yield(all.within(&Result::yield), hardware.chip_accuracies.size());
  if (mean.digital) mean.digital = mean_twin(present(&Result::digital));
  if (mean.explanation) mean.explanation = mean_explanation(present(&Result::explanation), overlap);
  mean.notes = notes_of_seeds(all);
  using Use = ResourceUse;
  all.within(&Result::resources)
      .average(mean.resources, {&Use::load_s, &Use::train_s, &Use::reference_query_s, &Use::plan_s,
                                &Use::chips_s, &Use::digital_s, &Use::total_s});
  mean.repeats = all.values([](const Result& seed) {
    return Repeat{seed.settings.run.seed, seed.reference.metrics, seed.hardware->answers.mean(),
                  total_of(seed.hardware->costs.energy_j)};
  });
  return mean;
}

}  // namespace hdxbar
