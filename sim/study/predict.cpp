#include "sim/study/predict.hpp"

#include "hdc/exchange/readmemh.hpp"
#include "hdc/model_file.hpp"
#include "hdc/parallel.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/vector_scores.hpp"

namespace hdxbar {

Predictions predict_study(const Settings& settings, const std::filesystem::path& file) {
  Predictions result;
  with_threads(settings.run.threads, [&] {
    Model model = load_model(settings.model_file);
    result.notes = idle_settings(settings);
    const Samples samples = load_samples(file, settings.data, model.schema, &result.notes);
    adapt_model(model, samples, {.query_bits = saved_model_options(model, settings).query_bits});
    if (auto note = lost_magnitudes_note(model, samples, settings))
      result.notes.push_back(std::move(*note));
    result.classes = model.schema.classes;
    result.answers = predict(model, samples);
    result.labels = samples.labels;
  });
  if (!result.labels.empty()) result.accuracy = agreement(result.answers.labels, result.labels);
  return result;
}

std::size_t readmemh_study(Settings settings, const std::filesystem::path& folder) {
  settings.job = Job::train;  // It has no chips.
  if (settings.run.queries == 0) settings.run.queries = 100;
  const std::vector<InputFile> inputs = input_files(settings);
  check_output(folder / "model.vh", inputs);
  std::size_t count = 0;
  with_threads(settings.run.threads, [&] {
    const Subject subject = prepare_subject(settings);
    export_readmemh(subject.model, subject.queries, folder, inputs);
    count = subject.queries.size();
  });
  return count;
}

}  // namespace hdxbar
