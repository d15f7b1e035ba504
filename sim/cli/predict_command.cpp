#include <boost/json/value.hpp>

#include "hdc/error.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/predictions.hpp"

namespace hdxbar {
namespace {

void run_predict(const Invocation& call) {
  require(!call.operands.empty(), "predict needs a file of samples; see --help");
  Invocation configs = call;
  configs.operands.pop_back();
  Settings settings = configs.settings();
  settings.model_file = call.value("model");
  const Predictions result = predict_study(settings, call.operands.back());
  if (call.has("json")) {
    call.out << json_text(to_json(result));
  } else {
    call.out << csv_text(result);
    call.remarks << remarks_text(result);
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
