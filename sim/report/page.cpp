#include "sim/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>

#include "hdc/embedded_file.hpp"
#include "models/array/cells.hpp"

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

/// Histograms of devices at five targets, each read once at the chip's age.
json::value conductance_histograms(const Settings& settings) {
  constexpr std::size_t patches = 16;
  constexpr std::size_t bins = 100;
  constexpr double top = 1.25;  // Of g_max. The last bin holds all above.
  const ArrayOptions& array = settings.hardware.array;
  DeviceOptions device = array.device;
  device.age_s = age_since_writing(array, device.age_s);
  if (device.read_noise == ReadNoise::per_read) device.read_noise = ReadNoise::frozen;
  const DevicePopulation population(device, RandomStream(settings.run.seed).fork("device"));

  json::array levels;
  for (const float target : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    const AlignedVector<float> targets(patch_devices, target);
    AlignedVector<float> read(patch_devices);
    std::vector<std::size_t> counts(bins);
    for (std::size_t patch = 0; patch < patches; ++patch) {
      population.draw(levels.size() * patches + patch, targets, read, {});
      for (const double share : read) {
        ++counts[static_cast<std::size_t>(std::clamp(share / top * bins, 0.0, bins - 1.0))];
      }
    }
    levels.push_back(
        json::object{{"target_s", target * device.g_max_s}, {"counts", json::value_from(counts)}});
  }
  return {{"bin_s", top * device.g_max_s / bins},
          {"age_s", device.age_s},
          {"devices", patches * patch_devices},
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
  return {{"classes", json::value_from(result.data.classes)},
          {"confusions", std::move(confusions)},
          {"clock_s", hardware.clock_s},
          {"latency_cycles", std::move(latencies)},
          {"nodes", std::move(nodes)},
          {"conductances", conductance_histograms(result.settings)},
          {"config", to_toml(result.settings, true)}};
}

}  // namespace

std::string page_text(std::string_view kind, const json::value& content) {
  std::string scripts;
  for (const char* name : {"/document.js", "/charts.js", "/run.js", "/studies.js"}) {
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
