#include <fmt/format.h>

#include <cmath>

#include "hdc/error.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/sweep_folder.hpp"

namespace hdxbar {
namespace {

/// Job arrays count from 0 or from 1, so part N is part 0.
std::vector<std::size_t> points_of_shard(const Sweep& sweep, std::string_view text) {
  const std::size_t mark = std::min(text.find('/'), text.size());
  const double index = parse_quantity(text.substr(0, mark), Unit::none).value_or(-1);
  const double count =
      parse_quantity(text.substr(std::min(mark + 1, text.size())), Unit::none).value_or(0);
  require(count >= 1 && count <= sweep::most_points && index >= 0 && index <= count &&
              index == std::floor(index) && count == std::floor(count),
          fmt::format("--shard cannot be '{}'; it takes I/N, such as 3/8, with N up to {}", text,
                      sweep::most_points));
  const auto parts = static_cast<std::size_t>(count);
  return sweep.shard(static_cast<std::size_t>(index) % parts, parts);
}

void run_sweep(const Invocation& call) {
  const std::filesystem::path out = call.value("out");
  Sweep sweep(call.settings(), call.values("over"));
  const std::vector<std::size_t> points =
      call.has("shard") ? points_of_shard(sweep, call.value("shard")) : sweep.schedule();
  check_sweep_folder(out, sweep.whole(), sweep.inputs());
  const SweepFolder folder(out, sweep.outline(call.progress));
  const std::size_t ran = sweep.complete(points, folder, call.progress);
  const std::string count = fmt::format("Ran {} of {} points", ran, sweep.size());
  if (const std::optional<SweepTable> table = folder.finish()) {
    call.out << screen_text(*table)
             << fmt::format("\n{}{}. The table is {}.\n", count,
                            ran < sweep.size() ? " and found the rest saved" : "",
                            (out / "results.csv").string());
  } else {
    call.out << count << ". The shard that finishes last writes results.csv.\n";
  }
}

}  // namespace

Command sweep_command() {
  return {"sweep",
          "[CONFIG...] [--set KEY=VALUE]... [--over KEY=VALUES]... [--shard I/N] --out DIR",
          "Run every combination of some settings' values; after a kill, it goes on",
          {set_option,
           {"over", "KEY=VALUES",
            "An axis: V1,V2,... or FROM:TO:COUNT or FROM:TO:COUNT:log; the key may be config"},
           {"shard", "I/N", "Run only part I of N, counted from 0 or from 1"},
           {"out", "DIR", "Write each point, results.csv and report.html into this folder"}},
          run_sweep};
}

}  // namespace hdxbar
