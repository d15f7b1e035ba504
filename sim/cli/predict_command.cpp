#include <fmt/format.h>

#include <boost/json.hpp>

#include "hdc/error.hpp"
#include "hdc/io/csv.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/json.hpp"
#include "sim/study/predict.hpp"

namespace hdxbar {
namespace {

std::string as_csv(const Predictions& result) {
  std::string text = result.labels.empty() ? "sample,prediction\n" : "sample,prediction,label\n";
  for (std::size_t i = 0; i < result.answers.labels.size(); ++i) {
    text += fmt::format("{},{}", i, csv_field(result.classes[result.answers.labels[i]]));
    if (!result.labels.empty()) text += ',' + csv_field(result.classes[result.labels[i]]);
    text += '\n';
  }
  return text;
}

std::string as_json(const Predictions& result) {
  boost::json::array names;
  for (const Label label : result.answers.labels) names.emplace_back(result.classes[label]);
  boost::json::object object = json_header();
  if (result.accuracy) object["accuracy"] = *result.accuracy;
  object["comparisons_per_query"] = result.answers.comparisons_per_query;
  object["notes"] = boost::json::value_from(result.notes);
  object["predictions"] = std::move(names);
  return json_text(object);
}

void run_predict(const Invocation& call) {
  require(!call.operands.empty(), "predict needs a file of samples; see --help");
  Invocation configs = call;
  configs.operands.pop_back();
  Settings settings = configs.settings();
  settings.model_file = call.value("model");
  const Predictions result = predict_study(settings, call.operands.back());
  if (call.has("json")) {
    call.out << as_json(result);
    return;
  }
  call.out << as_csv(result);
  for (const std::string& note : result.notes) call.remarks << "Note: " << note << '\n';
  if (result.accuracy) {
    call.remarks << fmt::format("{:.2f}% of {} predictions equal their label.\n",
                                100 * *result.accuracy, result.labels.size());
  }
}

}  // namespace

Command predict_command() {
  return {"predict",
          "[CONFIG...] SAMPLES [--set KEY=VALUE]... [--json] --model FILE",
          "Label the samples of a file with a saved model, and print them as CSV",
          {set_option, json_option, {"model", "FILE", "The model, as `hdxbar train` saved it"}},
          run_predict};
}

}  // namespace hdxbar
