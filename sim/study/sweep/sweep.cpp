#include "sim/study/sweep/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "sim/chip/design.hpp"
#include "sim/study/factorizer/problems.hpp"
#include "sim/study/learning/curriculum.hpp"
#include "sim/study/memory.hpp"
#include "sim/study/provenance.hpp"
#include "sim/study/repeats.hpp"
#include "sim/study/run.hpp"
#include "sim/study/sweep/identity.hpp"

namespace hdxbar {
namespace {

/// The results of so many points are held while their seeds take turns.
constexpr std::size_t most_waiting_points = 32;

/// Throws an InputError if the engine would refuse to train the model, or to use the saved one.
ModelOutline checked_outline(const Inputs& inputs, const ModelOptions& options) {
  const Dataset& data = *inputs.data;
  if (inputs.model) {
    check_samples(inputs.model->encoder, data.test);
    ModelOutline outline = outline_of(*inputs.model);
    if (outline.levels == 0) outline.levels = options.weight_levels;
    return outline;
  }
  const bool has_bits = options.base == BaseKind::learned && options.base_bits > 0;
  const ModelOptions checked = checked_options(data.schema, data.train, options);
  return {checked.encoder, checked.dimensions, options.weight_levels,
          has_bits ? (1 << options.base_bits) - 1 : drawn_base_peak};
}

/// The settings that only a built chip can refuse: names of registers, and times between upkeep.
auto chip_demands(const HardwareOptions& options) {
  const HardeningOptions& hardening = options.hardening;
  return std::tuple(options.faults.targets, hardening.triplicate, hardening.parity,
                    hardening.secded, hardening.scrub_interval_s, options.array.refresh_interval_s,
                    options.array.calibration_interval_s);
}

}  // namespace

Sweep::Sweep(Settings settings, std::span<const std::string> over)
    : base_(std::move(settings)),
      axes_(sweep::axes_of(base_, over)),
      group_of_(sweep::count_points(axes_)) {
  base_.study.over.clear();
  base_.study.over_folder.clear();
  known_data_ = std::exchange(base_.run.data_digest, "");
  base_.given.erase("sweep.over");
  std::set<std::vector<std::string>> configs;
  for (std::size_t point = 0; point < size(); ++point) {
    at_point(point, [&](const Settings& own) {
      require(own.run.vcd.empty(),
              "every point would overwrite run.vcd; trace one of them with `hdxbar run`");
      const Group group{sweep::inputs_key(own), model_options(own), own.run.queries,
                        own.run.repeats};
      group_of_[point] = std::ranges::find(groups_, group) - groups_.begin();
      const bool new_configs = configs.insert(own.config_files).second;
      if (group_of_[point] == groups_.size()) {
        groups_.push_back(group);
      } else if (!new_configs) {
        return;
      }
      for (const InputFile& file : input_files(own)) {
        if (std::ranges::count(input_files_, file) == 0) input_files_.push_back(file);
      }
    });
  }
}

Settings Sweep::whole() const {
  Settings settings = base_;
  settings.study.over = sweep::axes_text(axes_);
  return settings;
}

Settings Sweep::settings_at(std::size_t point) const {
  const std::vector<std::size_t> places = sweep::places_of(axes_, point);
  std::vector<std::string> configs;
  std::vector<Assignment> assignments;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const std::string& text = axes_[axis].texts[places[axis]];
    if (axes_[axis].key == sweep::config_key) {
      configs.push_back(text);
    } else {
      assignments.push_back({axes_[axis].key, text});
    }
  }
  if (configs.empty()) return with(base_, assignments);

  // As with any config, what was assigned overrides it.
  Settings base = base_;
  const SettingTable table = table_of(base);
  std::vector<Assignment> all;
  all.reserve(base.assigned.size() + assignments.size());
  for (const std::string& key : base.assigned)
    all.push_back({key, exact_text(table.at(key).value())});
  all.insert(all.end(), assignments.begin(), assignments.end());
  Settings own = with(base_, configs, all);
  own.study.over.clear();
  own.run.label = base_.run.label;
  own.run.data_digest.clear();
  return own;
}

void Sweep::at_point(std::size_t point, const std::function<void(const Settings&)>& job) const {
  try {
    const Settings settings = settings_at(point);
    with_threads(settings.run.threads, [&] { job(settings); });
  } catch (const InputError& error) {
    std::vector<std::string> parts;
    for (const std::size_t place : sweep::places_of(axes_, point)) {
      const sweep::Axis& axis = axes_[parts.size()];
      const auto* name = std::get_if<std::string>(&axis.values[place]);
      parts.push_back(fmt::format("{}={}", axis.key, name != nullptr ? *name : axis.texts[place]));
    }
    throw InputError(fmt::format("at {}: {}", fmt::join(parts, ", "), error.what()));
  }
}

std::vector<std::size_t> Sweep::schedule() const {
  std::vector<std::size_t> points(size());
  std::ranges::iota(points, std::size_t{0});
  std::vector<std::size_t> reading;
  reading.reserve(groups_.size());
  for (const Group& group : groups_) {
    reading.push_back(std::ranges::find(groups_, group.inputs, &Group::inputs) - groups_.begin());
  }
  // The largest model comes first: if any is too large, the user hears of it at once.
  std::ranges::stable_sort(points, {}, [&](std::size_t point) {
    const std::size_t group = group_of_[point];
    return std::tuple(reading[group], max_dimensions - groups_[group].model.dimensions, group);
  });
  return points;
}

std::vector<std::size_t> Sweep::shard(std::size_t index, std::size_t count) const {
  const std::vector<std::size_t> all = schedule();
  const auto start = [&](std::size_t part) {
    return all.begin() + static_cast<std::ptrdiff_t>(all.size() * part / count);
  };
  return {start(index), start(index + 1)};
}

void Sweep::read(const Settings& settings) {
  std::string key = sweep::inputs_key(settings);
  if (key == inputs_key_) return;
  inputs_key_.clear();
  inputs_ = read_inputs(settings);
  contents_[key] = sweep::content_digest(settings, *inputs_.data);
  inputs_key_ = std::move(key);
}

const std::string& Sweep::content_of(std::size_t point, const Settings& settings) {
  const std::string& key = groups_[group_of_.at(point)].inputs;
  if (!contents_.contains(key)) read(settings);
  return contents_.at(key);
}

std::string Sweep::digest(std::size_t point) {
  std::string digest;
  at_point(point, [&](const Settings& settings) {
    digest = sweep::run_digest(settings, content_of(point, settings));
  });
  return digest;
}

SweepOutline Sweep::outline(const Progress& progress) {
  SweepOutline outline{whole(), axes_, input_files_, std::vector<std::string>(size())};
  std::set<std::string> inputs;
  std::set<std::string> records;
  std::set<std::string> notes;
  std::size_t done = 0;
  for (const std::size_t point : schedule()) {
    progress("reading", done++, size());
    outline.digests[point] = digest(point);
    if (!inputs.insert(groups_[group_of_[point]].inputs).second) continue;
    Settings settings = settings_at(point);
    settings.run.data_digest = known_data_;
    const std::string& content = content_of(point, settings);
    records.insert(data_record(settings, content));
    if (const auto note = changed_data_note(settings, content)) notes.insert(*note);
  }
  outline.data_records = fmt::format("{}", fmt::join(records, " "));
  outline.notes = {notes.begin(), notes.end()};

  const auto configs = std::ranges::find(axes_, sweep::config_key, &sweep::Axis::key);
  for (std::size_t place = 0; configs != axes_.end() && place < configs->values.size(); ++place) {
    Settings& own = outline.configs.emplace_back(
        settings_at(place * sweep::count_points({configs + 1, axes_.end()})));
    own.study.over = outline.settings.study.over;
    own.run.label = exact_text(configs->values[place]);
    own.given.insert("run.label");
  }
  return outline;
}

void Sweep::check(std::span<const std::size_t> points, const Progress& progress) {
  std::map<std::size_t, ModelOutline> outlines;  // By group.
  for (std::size_t done = 0; done < points.size(); ++done) {
    progress("checking", done, points.size());
    const std::size_t point = points[done];
    at_point(point, [&](const Settings& settings) {
      if (settings.task.kind == Task::factorize) {
        check_factorizer(settings);
        return;
      }
      if (settings.task.kind == Task::learn) check_learning(settings);
      read(settings);
      require_memory(
          job_memory(*inputs_.data, settings, inputs_.model ? &*inputs_.model : nullptr));
      const std::size_t group = group_of_[point];
      if (!outlines.contains(group))
        outlines[group] = checked_outline(inputs_, groups_[group].model);
      validate_design(settings.hardware, outlines[group]);
    });
  }
}

void Sweep::order_by_demands(std::vector<std::size_t>& points) const {
  for (auto begin = points.begin(); begin != points.end();) {
    const auto end = std::find_if(begin, points.end(), [&](std::size_t point) {
      return group_of_[point] != group_of_[*begin];
    });
    std::set<decltype(chip_demands({}))> seen;
    std::set<std::size_t> leading;
    for (const std::size_t point : std::span(begin, end)) {
      if (seen.insert(chip_demands(settings_at(point).hardware)).second) leading.insert(point);
    }
    std::stable_partition(begin, end, [&](std::size_t point) { return leading.contains(point); });
    begin = end;
  }
}

void Sweep::run(std::vector<std::size_t> points,
                const std::function<void(std::size_t, Result)>& deliver, const Progress& progress) {
  check(points, progress);
  order_by_demands(points);

  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    const std::size_t group = group_of_[points[first]];
    const std::size_t repeats = groups_[group].repeats;
    while (end < points.size() && group_of_[points[end]] == group &&
           (repeats == 1 || end - first < most_waiting_points))
      ++end;
    std::vector<std::vector<Result>> seeds(end - first);
    std::optional<Subject> subject;
    for (std::size_t turn = 0; turn < repeats * seeds.size(); ++turn) {
      const std::size_t own = turn % seeds.size();
      const Progress inner = [&](std::string_view stage, std::size_t, std::size_t) {
        progress(fmt::format("point {} of {}: {}", first + own + 1, points.size(), stage),
                 first + turn / repeats, points.size());
      };
      at_point(points[first + own], [&](const Settings& given) {
        const Settings settings = repeat_settings(given, turn / seeds.size());
        if (own == 0) {
          subject.reset();
          read(settings);
          subject = prepare_subject(settings, inputs_.data, inputs_.model, inner);
        }
        seeds[own].push_back(run_subject(*subject, settings, false, inner));
      });
      if (seeds[own].size() == repeats)
        deliver(points[first + own], mean_result(std::move(seeds[own])));
    }
  }
}

std::size_t Sweep::complete(std::span<const std::size_t> points, const PointStore& store,
                            const Progress& progress) {
  const std::vector<std::size_t> absent = store.missing(points);
  if (!absent.empty()) store.begin();
  run(
      absent,
      [&](std::size_t point, const Result& result) { store.keep(point, digest(point), result); },
      progress);
  return absent.size();
}

}  // namespace hdxbar
