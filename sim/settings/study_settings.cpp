#include "sim/settings/study_settings.hpp"

namespace hdxbar {

void declare_settings(SettingTable& table, StudyOptions& options) {
  const std::vector<std::string> metrics(metric_names.begin(), metric_names.end());
  table.choice("yield.metric", options.yield.metric, metrics,
               "The figure to which yield.accuracy and yield.loss refer");
  table.quantity("yield.accuracy", options.yield.accuracy, Unit::fraction, {0, 1},
                 "The accuracy at which a chip counts as good; 0 for the software's less "
                 "yield.loss");
  table
      .quantity("yield.loss", options.yield.loss, Unit::fraction, {0, 1},
                "The accuracy that a good chip may lose against the software")
      .acts_if(options.yield.accuracy == 0, "yield.accuracy is given");

  table
      .text("sweep.over", options.over,
            "The axes of a sweep, each written as for --over, with commas between")
      .acts_if(false, "only `hdxbar sweep` uses it");

  DesignSearchOptions& search = options.design_search;
  table.choice("search.objective", search.objective,
               {objective_names.begin(), objective_names.end()},
               "What a search makes least: a query's energy, its mean latency, or the chip's area");
  table.quantity("search.max_loss", search.max_loss, Unit::fraction, {0, 1},
                 "The accuracy that a design may lose against the one that the settings describe");
  table.choice("search.metric", search.metric, metrics,
               "The figure by which a search judges designs, and to which search.max_loss refers");
  table.text("search.keep", search.keep,
             "Settings that a search must leave as they are, with commas between");
  table.integer("search.trials", search.trials, {1, 100'000}, "The most designs to screen");
  table.act_if("search.", false, "only `hdxbar search` uses it");
}

}  // namespace hdxbar
