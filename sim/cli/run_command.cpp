#include "sim/cli/command.hpp"
#include "sim/report/files.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text.hpp"
#include "sim/study/run.hpp"

namespace hdxbar {
namespace {

void print(const Invocation& call, const Result& result) {
  call.out << (call.has("json") ? json_text(result) : screen_text(result));
}

/// These commands differ only in the run.task that they set. `run` sets none.
Command task_command(std::string name, std::string summary) {
  return {name,
          "[CONFIG...] [--set KEY=VALUE]... [--explain] [--json] [--out DIR]",
          std::move(summary),
          {set_option,
           {"explain", "", "Find the accuracy that is lost to the mapping and to each effect"},
           json_option,
           {"out", "DIR", "Write the result, the predictions and a report into this folder"}},
          [name](const Invocation& call) {
            Settings settings = call.settings();
            if (name != "run")
              settings = with(settings, std::vector<Assignment>{{"run.task", name}});
            call.check_out_folder("run", settings);
            const Result result = run_study(settings, call.has("explain"), call.progress);
            if (call.has("out")) write_result(result, call.value("out"));
            print(call, result);
          }};
}

}  // namespace

Command run_command() {
  return task_command("run", "Train a model and run it on simulated chips, beside the software");
}

Command learn_command() {
  return task_command("learn", "Stream labelled samples through chips that write their own memory");
}

Command factorize_command() {
  return task_command("factorize", "Take products of hypervectors apart on a resonator chip");
}

Command train_command() {
  return {"train",
          "[CONFIG...] [--set KEY=VALUE]... [--json] --model FILE",
          "Train a model, test it in software, and save it",
          {set_option, json_option, {"model", "FILE", "Where the model goes, as a .npz file"}},
          [](const Invocation& call) {
            const std::string& file = call.value("model");
            print(call, train_study(call.settings(), file, call.progress));
          }};
}

}  // namespace hdxbar
