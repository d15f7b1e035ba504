#include <boost/json/value.hpp>

#include "hdc/error.hpp"
#include "python/binding.hpp"
#include "sim/report/captions.hpp"
#include "sim/report/comparison.hpp"
#include "sim/report/design_search.hpp"
#include "sim/report/files.hpp"
#include "sim/report/fit.hpp"
#include "sim/report/latex.hpp"
#include "sim/report/reliability.hpp"
#include "sim/report/sweep_folder.hpp"
#include "sim/report/text.hpp"
#include "sim/study/inspect.hpp"
#include "sim/study/run.hpp"

namespace hdxbar {
namespace {

using Points = std::vector<std::size_t>;

template <class Outcome>
py::class_<Outcome> bind_outcome(py::module_& module, const char* name) {
  return py::class_<Outcome>(module, name)
      .def("json", [](const Outcome& outcome) { return json_text(to_json(outcome)); })
      .def("text", [](const Outcome& outcome) { return screen_text(outcome); })
      .def("latex", [](const Outcome& outcome) { return latex_text(outcome); })
      .def("save", [](const Outcome& outcome, const std::filesystem::path& folder) {
        write_result(outcome, folder);
      });
}

void bind_sweep(py::module_& module) {
  py::class_<Sweep>(module, "Sweep")
      .def(py::init([](const Settings& settings, const std::vector<std::string>& over) {
        return interruptibly([&](const Progress&) { return Sweep(settings, over); });
      }))
      .def("schedule", &Sweep::schedule)
      .def("complete",
           [](Sweep& sweep, const Points& points, const SweepFolder& folder) {
             return interruptibly([&](const Progress& progress) {
               return sweep.complete(points, folder, progress);
             });
           })
      .def("run", [](Sweep& sweep, const Points& points) {
        return interruptibly([&](const Progress& progress) {
          std::map<std::size_t, std::string> texts;
          sweep.run(
              points,
              [&](std::size_t point, const Result& result) {
                texts[point] = point_text(sweep.digest(point), result);
              },
              progress);
          return texts;
        });
      });

  py::class_<SweepTable>(module, "SweepTable")
      .def_readonly("columns", &SweepTable::columns)
      .def_readonly("rows", &SweepTable::rows)
      .def_readonly("notes", &SweepTable::notes)
      .def("latex", [](const SweepTable& table) { return latex_text(table); });

  py::class_<SweepFolder>(module, "SweepFolder")
      .def(py::init([](Sweep& sweep, const std::filesystem::path& folder) {
        return interruptibly([&](const Progress& progress) {
          check_sweep_folder(folder, sweep.whole(), sweep.inputs());
          return SweepFolder(folder, sweep.outline(progress));
        });
      }))
      .def("missing",
           [](const SweepFolder& folder, const Points& points) { return folder.missing(points); })
      .def("begin", &SweepFolder::begin)
      .def("save", &SweepFolder::save)
      .def("finish", [](const SweepFolder& folder) { return folder.finish().value(); });
}

void bind_fit(py::module_& module) {
  py::class_<FitResult>(module, "Fit")
      .def("json", [](const FitResult& result) { return json_text(to_json(result)); })
      .def("text",
           [](const FitResult& result) { return screen_text(result, /*with_device_file=*/false); });
  module.def("fit",
             [](const Settings& settings, const std::string& file, const std::string& unit,
                const std::vector<std::string>& columns, const std::optional<std::string>& law,
                const std::optional<std::filesystem::path>& out) {
               if (out) check_output(*out, fit_inputs(settings, file));
               FitResult result = interruptibly([&](const Progress&) {
                 return fit_study(settings, {file, unit, columns},
                                  law ? std::optional(law_named(*law)) : std::nullopt);
               });
               if (out) write_file(*out, device_file(result));
               return result;
             });
}

void bind_inspection(py::module_& module) {
  py::class_<Inspection>(module, "Inspection")
      .def(py::init([](const Result& result) {
        return interruptibly(
            [&](const Progress& progress) { return Inspection(result, progress); });
      }))
      .def("queries", [](const Inspection& inside) { return to_numpy(inside.queries()); })
      .def("scores",
           [](const Inspection& inside, std::optional<std::size_t> chip) {
             return to_numpy(interruptibly(
                 [&](const Progress& progress) { return inside.scores(chip, progress); }));
           })
      .def("conductances", [](const Inspection& inside, std::size_t chip) {
        return to_numpy(interruptibly([&](const Progress&) { return inside.conductances(chip); }));
      });
}

}  // namespace

void bind_studies(py::module_& module) {
  bind_outcome<Result>(module, "Result").def("predictions", [](const Result& result) {
    return std::tuple(result.samples, result.labels, result.reference_labels,
                      result.hardware->first_chip, result.hardware->chips_correct);
  });
  bind_outcome<DesignSearch>(module, "DesignSearch");
  bind_outcome<DesignComparison>(module, "Comparison");
  bind_outcome<Reliability>(module, "Reliability");

  module.def("run", [](const Settings& settings, bool explain) {
    return interruptibly(
        [&](const Progress& progress) { return run_study(settings, explain, progress); });
  });
  module.def("compare", [](const Settings& first, const std::vector<std::string>& configs,
                           const Pairs& pairs) {
    const Settings second = second_design(first, configs, assignments_from(pairs));
    return interruptibly(
        [&](const Progress& progress) { return compare_designs(first, second, progress); });
  });
  module.def("search", [](const Settings& settings) {
    return interruptibly(
        [&](const Progress& progress) { return search_designs(settings, progress); });
  });
  module.def("inject",
             [](const Settings& settings, std::int64_t injections, std::optional<double> goal) {
               require(injections >= 1 && std::cmp_less_equal(injections, most_injections),
                       "injections must be from 1 to " + std::to_string(most_injections));
               require(goal.value_or(1) >= 1, "goal must be at least 1");
               return interruptibly([&](const Progress& progress) {
                 return inject_study(settings, injections, goal.value_or(0), progress);
               });
             });
  bind_sweep(module);
  bind_inspection(module);
  bind_fit(module);
  module.def("caption", [](std::string_view key, const std::vector<double>& values) {
    const Caption caption = caption_of(key, values);
    return std::tuple(caption.title(), caption.size, caption.labels);
  });
}

}  // namespace hdxbar
