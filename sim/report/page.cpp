#include "sim/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>

#include "hdc/embedded_file.hpp"

namespace hdxbar {

std::span<const EmbeddedFile> page_files();
std::span<const EmbeddedFile> vega_files();

namespace {

namespace json = boost::json;

std::string_view page_file(std::string_view name) {
  const auto named = [&](const EmbeddedFile& file) { return file.path.ends_with(name); };
  return std::ranges::find_if(page_files(), named)->bytes;
}

/// Debian ships Vega as separate CommonJS modules, and its licence as the last file.
std::string vega_script() {
  std::string script = "const modules = {};\n";
  for (const auto& [path, bytes] : vega_files().first(vega_files().size() - 1)) {
    script += fmt::format("modules['{}'] = (exports, module, require) => {{{}\n}};\n",
                          std::filesystem::path(path).stem().stem().string(), bytes);
  }
  return script;
}

/// Without any '<', nothing in it can end its script element.
std::string inert(const json::value& value) {
  std::string text;
  for (const char letter : json_text(value)) {
    text += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return text;
}

json::value histograms_json(const ConductanceHistograms& histograms) {
  json::array levels;
  for (const auto& [target_s, counts] : histograms.targets) {
    levels.push_back(json::object{{"target_s", target_s}, {"counts", json::value_from(counts)}});
  }
  return {{"bin_s", histograms.bin_s},
          {"age_s", histograms.age_s},
          {"devices", histograms.devices},
          {"levels", std::move(levels)}};
}

json::value page_details(const Result& result) {
  const HardwareSummary& hardware = *result.hardware;
  json::array confusions;
  for (const auto& [pair, count] : hardware.confusions) {
    confusions.push_back(json::array{pair.first, pair.second, count});
  }
  json::array latencies;
  for (const auto& [cycles, count] : hardware.latency_cycles) {
    latencies.push_back(json::array{cycles, count});
  }
  json::array nodes;
  for (const CascadeNode& node : result.reference.nodes) {
    json::array branches;
    for (std::size_t vector = node.vectors.begin; vector < node.vectors.end; ++vector) {
      const Branch& branch = result.reference.branches[vector];
      branches.push_back(json::object{{branch.is_class ? "label" : "node", branch.index}});
    }
    nodes.push_back(std::move(branches));
  }
  return {{"uneven", has_uneven_classes(result)},
          {"classes", json::value_from(result.data.classes)},
          {"confusions", std::move(confusions)},
          {"clock_s", hardware.clock_s},
          {"latency_cycles", std::move(latencies)},
          {"nodes", std::move(nodes)},
          {"conductances", histograms_json(result.conductances)},
          {"config", to_toml(result.settings, true)}};
}

}  // namespace

std::string page_text(std::string_view kind, const json::value& content) {
  std::string scripts;
  for (const char* name : {"/document.js", "/charts.js", "/diagrams.js", "/run.js", "/tasks.js",
                           "/compare.js", "/fit.js", "/studies.js"}) {
    scripts += page_file(name);
  }
  return fmt::format(fmt::runtime(page_file("/page.html")), fmt::arg("kind", kind),
                     fmt::arg("style", page_file("/page.css")), fmt::arg("content", inert(content)),
                     fmt::arg("licence", vega_files().back().bytes),
                     fmt::arg("vega", vega_script()), fmt::arg("scripts", scripts));
}

std::vector<Member> with_report(std::vector<Member> files, std::string_view kind,
                                const json::value& whole, const Result& shown) {
  const json::object content{{"result", whole}, {"details", page_details(shown)}};
  files.push_back({"report.html", page_text(kind, content)});
  files.push_back({"result.json", json_text(whole)});
  return files;
}

}  // namespace hdxbar
