#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "hdc/io/files.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"
#include "tests/support/tiny_chip.hpp"

namespace hdxbar {
namespace {

/// The changes of each signal in a VCD file: picoseconds and value.
using Trace = std::map<std::string, std::vector<std::pair<std::int64_t, std::string>>>;

/// The full name of each signal, by its code.
std::map<std::string, std::string> read_names(std::istream& file) {
  std::map<std::string, std::string> names;
  std::vector<std::string> scopes{""};
  std::string word;
  while (file >> word && word != "$enddefinitions") {
    std::string code;
    if (word == "$scope" && file >> word >> word) scopes.push_back(scopes.back() + word + '.');
    if (word == "$upscope") scopes.pop_back();
    if (word == "$var" && file >> word >> word >> code >> word) names[code] = scopes.back() + word;
  }
  return names;
}

Trace read_trace(const std::string& path) {
  std::istringstream file(read_file(path));
  const auto names = read_names(file);
  std::string word;
  Trace trace;
  std::int64_t time = 0;
  while (file >> word) {
    if (word == "$comment") {
      while (file >> word && word != "$end") {
      }
    } else if (word[0] == '#') {
      time = std::stoll(word.substr(1));
    } else if (word[0] != '$') {
      const bool scalar = word[0] != 'b' && word[0] != 'r';
      std::string code = word.substr(1);
      if (!scalar) file >> code;
      // The last digits of a power depend on the processor's vector width.
      if (word[0] == 'r') word = fmt::format("r{:.4g}", std::stod(word.substr(1)));
      trace[names.at(code)].emplace_back(time, scalar ? word.substr(0, 1) : word.substr(1));
    }
  }
  return trace;
}

const std::string waveforms = HDXBAR_SOURCE_DIR "/waveforms/";

TEST(Waveform, TheShippedTracesAreCurrentAndGtkwaveReadsThem) {
  for (const std::string chip : {"analog", "binary"}) {
    SCOPED_TRACE("regenerate with: ./run run waveforms/" + chip + ".toml");
    const ScratchFolder folder;
    const std::string vcd = folder.path("new.vcd");
    const Result result = run_study(settings_from({waveforms + chip + ".toml", "run.vcd=" + vcd}));
    const Trace trace = read_trace(vcd);
    EXPECT_TRUE(trace == read_trace(waveforms + chip + ".vcd"));

    const std::string round_trip =
        fmt::format("vcd2fst {0} {0}.fst && fst2vcd {0}.fst >{0}.back", vcd);
    ASSERT_EQ(std::system(round_trip.c_str()), 0);
    const Trace back = read_trace(vcd + ".back");
    const auto& accepted = back.at("SystemC.host.accepted");
    const auto& answered = back.at("SystemC.host.answered");
    // The first query is accepted at time 0, so that count starts at 1 and the other at 0.
    ASSERT_EQ(accepted.size(), 3U);
    ASSERT_EQ(answered.size(), 4U);
    double total_s = 0;
    for (std::size_t i = 0; i < 3; ++i)
      total_s += static_cast<double>(answered[i + 1].first - accepted[i].first) * 1e-12;
    EXPECT_DOUBLE_EQ(total_s / 3, result.hardware->latency.mean_s);

    std::istringstream layout(read_file(waveforms + chip + ".gtkw"));
    for (std::string line; std::getline(layout, line);) {
      if (!line.starts_with("+{")) continue;
      const std::string signal = line.substr(line.find(' ') + 1);
      EXPECT_TRUE(trace.contains(signal.substr(0, signal.find('[')))) << signal;
    }
  }
}

TEST(Waveform, TheTinyChipsSignalsChangeAtTheHandCalculatedTimes) {
  const ScratchFolder folder;
  const Settings settings = tiny_settings({"run.vcd=" + folder.path("tiny.vcd")});
  const Result result = run_subject(tiny_subject(settings), settings);
  const Trace trace = read_trace(folder.path("tiny.vcd"));
  using testing::Pair;
  // Drive, convert, sum and idle, from the cycles 60, 110, 114 and 115 of 2 ns.
  EXPECT_THAT(trace.at("SystemC.chip.associative_memory.phase"),
              testing::ElementsAre(Pair(0, "0"), Pair(120000, "11"), Pair(220000, "100"),
                                   Pair(228000, "101"), Pair(230000, "0")));
  EXPECT_EQ(trace.at("SystemC.chip.query_buffer.bits").back(),
            (std::pair<std::int64_t, std::string>{118000, "1100"}));
  EXPECT_EQ(trace.at("SystemC.chip.controller.answer").back(),
            (std::pair<std::int64_t, std::string>{236000, "1"}));

  // Power over time is the energy of the blocks and the leakage.
  const auto& power = trace.at("SystemC.chip.power_w");
  double traced_j = 0;
  for (std::size_t i = 0; i + 1 < power.size(); ++i) {
    traced_j += (std::stod(power[i].second) - std::stod(power.back().second)) *
                static_cast<double>(power[i + 1].first - power[i].first) * 1e-12;
  }
  double expected_j = 0;
  for (const CostLine& line : result.hardware->costs.energy_j)
    expected_j += line.component == "leakage" ? 0 : line.amount;
  EXPECT_NEAR(traced_j / expected_j, 1, 1e-3);
}

TEST(Waveform, WideVectorsAreDigestsUnlessAskedFor) {
  const ScratchFolder folder;
  const std::vector<std::string> words =
      small_problem +
      std::vector<std::string>{"ideal", "run.vcd=" + folder.path("x.vcd"), "run.vcd_queries=1"};
  const auto last_query = [&](const std::string& vectors) {
    run_study(settings_from(words + std::vector{vectors}));
    return read_trace(folder.path("x.vcd")).at("SystemC.chip.query_buffer.bits").back().second;
  };
  EXPECT_LE(last_query("run.vcd_vectors=false").size(), 32U);
  const Bench bench(words);
  std::string expected;
  for (std::size_t d = 300; d-- > 0;)
    expected += test_bit(bench.subject.encoded.row(0), d) ? '1' : '0';
  EXPECT_EQ(last_query("run.vcd_vectors=true"), expected.substr(expected.find('1')));
}

}  // namespace
}  // namespace hdxbar
