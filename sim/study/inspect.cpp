#include "sim/study/inspect.hpp"

#include "hdc/error.hpp"
#include "hdc/io/npy.hpp"
#include "hdc/parallel.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/sweep/identity.hpp"

namespace hdxbar {
namespace {

/// The working folder may have changed since the settings were loaded.
Settings with_absolute_paths(Settings settings) {
  const SettingTable table = table_of(settings);
  for (const Setting& setting : table.settings()) {
    const std::string path = setting.is_path ? setting.text() : "";
    if (!path.empty() && path != in_memory_name)
      table.assign(setting.key, (settings.working_folder / path).string());
  }
  return settings;
}

}  // namespace

NamedArrays score_arrays(const ClassScores& found) {
  const Matrix<double>& scores = found.scores;
  return {{"scores",
           {{scores.rows(), scores.columns()},
            std::vector(scores.values().begin(), scores.values().end())}},
          {"margins", vector_array(found.margins())},
          {"answers", vector_array(found.answers)}};
}

NamedArrays conductance_arrays(std::vector<ArrayConductances> arrays) {
  NamedArrays named;
  for (ArrayConductances& array : arrays) {
    named[array.name + ".target_s"] = std::move(array.targets_s);
    named[array.name + ".conductance_s"] = std::move(array.conductances_s);
  }
  return named;
}

Inspection::Inspection(Settings settings, const Progress& progress)
    : settings_(std::move(settings)) {
  with_threads(settings_.run.threads, [&] { subject_ = prepare_subject(settings_, progress); });
}

Inspection::Inspection(const Result& result, const Progress& progress)
    : Inspection(with_absolute_paths(result.request), progress) {
  require(sweep::content_digest(settings_, *subject_.data) == result.data.digest,
          "the data has changed since this result was made; run it again");
}

NamedArrays Inspection::queries() const {
  const std::vector<std::size_t>& chosen = subject_.chosen;
  return {{"classes", vector_array(subject_.model.schema.classes)},
          {"samples", vector_array(std::vector<std::int64_t>(chosen.begin(), chosen.end()))},
          {"labels", vector_array(subject_.queries.labels)}};
}

NamedArrays Inspection::scores(std::optional<std::size_t> chip, const Progress& progress) const {
  const Model& model = subject_.model;
  require(subject_.factorizer == nullptr, "a factorizer has no scores of classes");
  NamedArrays arrays;
  with_threads(settings_.run.threads, [&] {
    arrays = score_arrays(
        chip ? scores_on_chip(subject_, settings_, *chip, progress)
             : class_scores(model.cascade, model.schema.classes.size(), subject_.encoded));
  });
  return arrays;
}

NamedArrays Inspection::conductances(std::size_t chip) const {
  NamedArrays arrays;
  with_threads(settings_.run.threads, [&] {
    arrays = conductance_arrays(conductances_on_chip(subject_, settings_, chip));
  });
  return arrays;
}

NamedArrays inspect_study(const Settings& settings, std::span<const std::size_t> chips,
                          const std::filesystem::path& file, const Progress& progress) {
  check_output(file, input_files(settings));
  const Inspection inspection(settings, progress);
  NamedArrays all = inspection.queries();
  const auto add = [&](const std::string& prefix, NamedArrays arrays) {
    for (auto& [name, array] : arrays) all[prefix + name] = std::move(array);
  };
  add("software.", inspection.scores({}, progress));
  for (const std::size_t chip : chips) {
    const std::string prefix = "chip" + std::to_string(chip) + '.';
    add(prefix, inspection.scores(chip, progress));
    add(prefix, inspection.conductances(chip));
  }
  write_file(file, npz_bytes(all));
  return all;
}

}  // namespace hdxbar
