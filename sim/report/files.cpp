#include "sim/report/files.hpp"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "hdc/io/csv.hpp"
#include "sim/report/job_files.hpp"
#include "sim/report/latex.hpp"
#include "sim/report/out_folder.hpp"
#include "sim/report/page.hpp"
#include "sim/study/provenance.hpp"

namespace hdxbar {
namespace {

std::string predictions_csv(const Result& result) {
  const auto name = [&](Label label) {
    return label < 0 ? "" : csv_field(result.data.classes[label]);
  };
  std::string text = "sample,label,reference,first_chip,chips_correct\n";
  for (std::size_t i = 0; i < result.samples.size(); ++i) {
    text += fmt::format("{},{},{},{},{}\n", result.samples[i], name(result.labels[i]),
                        name(result.reference_labels[i]), name(result.hardware->first_chip[i]),
                        result.hardware->chips_correct[i]);
  }
  return text;
}

}  // namespace

void write_result(const Result& result, const std::filesystem::path& folder) {
  std::vector<Member> files =
      job_files("run", result.explanation ? " --explain" : "", result.request,
                data_record(result.request, result.data.digest), folder);
  files.push_back({"predictions.csv", predictions_csv(result)});
  files.push_back(table_file(latex_text(result)));
  OutFolder("run", folder, result.request)
      .write(with_report(std::move(files), "run", to_json(result), result));
}

}  // namespace hdxbar
