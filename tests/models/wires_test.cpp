#include "models/array/wires.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "hdc/io/files.hpp"
#include "models/array/crossbar.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

/// In siemens, up to `most`.
Matrix<float> random_cells(std::size_t rows, std::size_t columns, float most) {
  Matrix<float> cells(rows, columns);
  RandomStream(rows).uniforms(0, cells.values());
  for (float& cell : cells.values()) cell *= most;
  return cells;
}

/// The column currents that ngspice finds for the row voltages.
std::vector<double> spice_currents(const Matrix<float>& cells, Wires wires,
                                   const std::vector<double>& volts) {
  std::ostringstream deck;
  deck.precision(10);
  deck << "crossbar\n";
  const auto node = [](char wire, std::size_t line, std::size_t place) {
    return wire + std::to_string(line) + '_' + std::to_string(place);
  };
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    deck << "vin" << i << ' ' << node('r', i, 0) << " 0 " << volts[i] << '\n';
    for (std::size_t j = 0; j < cells.columns(); ++j) {
      deck << node('r', i, j) << ' ' << node('r', i, j) << ' ' << node('r', i, j + 1) << ' '
           << wires.row << '\n'
           << 'r' << node('c', j, i) << ' ' << node('c', j, i) << ' ' << node('c', j, i + 1) << ' '
           << wires.column << '\n'
           << 'r' << node('g', i, j) << ' ' << node('r', i, j + 1) << ' ' << node('c', j, i + 1)
           << ' ' << 1 / cells(i, j) << '\n';
    }
  }
  for (std::size_t j = 0; j < cells.columns(); ++j)
    deck << "vout" << j << ' ' << node('c', j, 0) << " 0 0\n";
  deck << ".control\nset numdgt=9\nop\n";
  for (std::size_t j = 0; j < cells.columns(); ++j) deck << "print i(vout" << j << ")\n";
  deck << "quit\n.endc\n.end\n";

  const ScratchFolder folder;
  const std::string command =
      "ngspice -b " + folder.write("deck.cir", deck.str()) + " >" + folder.path("out") + " 2>&1";
  EXPECT_EQ(std::system(command.c_str()), 0);
  std::vector<double> currents;
  std::ifstream out(folder.path("out"));
  for (std::string line; std::getline(out, line);) {
    if (line.starts_with("i(vout")) currents.push_back(std::stod(line.substr(line.find('=') + 1)));
  }
  return currents;
}

TEST(Wires, TheNodalSolveMatchesNgspiceOnNonSquareArraysWithUnequalWires) {
  for (const auto& [rows, columns] : {std::pair{13U, 21U}, {21U, 13U}}) {
    const Matrix<float> cells = random_cells(rows, columns, 25e-6F);
    const Wires wires{400, 90};
    std::vector<double> volts(rows);
    for (std::size_t i = 0; i < rows; ++i) volts[i] = 0.2 * RandomStream(9).uniform(i);
    const std::vector<double> expected = spice_currents(cells, wires, volts);
    ASSERT_EQ(expected.size(), columns);
    const Matrix<float> solved = solve_wires_exactly(cells, wires);
    for (std::size_t j = 0; j < columns; ++j) {
      double current = 0;
      double unwired = 0;
      for (std::size_t i = 0; i < rows; ++i) {
        current += volts[i] * solved(i, j);
        unwired += volts[i] * cells(i, j);
      }
      EXPECT_NEAR(current / expected[j], 1, 1e-6);
      EXPECT_LT(current, 0.97 * unwired);
    }
  }
}

std::optional<Matrix<float>> estimated(Matrix<float> cells, Wires wires) {
  if (!estimate_wires(cells, wires)) return std::nullopt;
  return cells;
}

/// The error of the worst column under the worst input from -1 to 1, over the greatest current.
double error_of(const Matrix<float>& estimate, const Matrix<float>& exact) {
  double worst = 0;
  double full_scale = 0;
  for (std::size_t j = 0; j < exact.columns(); ++j) {
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < exact.rows(); ++i) {
      error += std::abs(estimate(i, j) - exact(i, j));
      total += exact(i, j);
    }
    worst = std::max(worst, error);
    full_scale = std::max(full_scale, total);
  }
  return worst / full_scale;
}

TEST(Wires, TheFastModelIsWithinOnePercentUpTo256By256AtOneOhm) {
  for (const auto& [rows, columns] : {std::pair{3U, 5U}, {256U, 40U}, {100U, 180U}, {256U, 256U}}) {
    Matrix<float> cells = random_cells(rows, columns, 25e-6F);
    for (const bool all_set : {false, true}) {
      if (all_set) std::ranges::fill(cells.values(), 25e-6F);
      const std::optional<Matrix<float>> estimate = estimated(cells, {1, 1});
      ASSERT_TRUE(estimate) << rows << " by " << columns;
      EXPECT_LT(error_of(*estimate, solve_wires_exactly(cells, {1, 1})), 0.01);
    }
  }
}

TEST(Wires, WhatTheFastModelAcceptsIsWithinOnePercentOnInputsThatItHasNotProbed) {
  std::size_t accepted = 0;
  for (std::uint64_t trial = 0; trial < 40; ++trial) {
    const RandomStream random(trial);
    Matrix<float> cells = random_cells(1 + random.below(0, 130), 1 + random.below(1, 130), 25e-6F);
    // Stripes and chequers of any period, as trained weights can have.
    const std::size_t period = 1 + random.below(2, 40);
    for (std::size_t i = 0; i < cells.values().size(); ++i) {
      const std::size_t stripe = i / cells.columns() / period + trial % 2 * (i % cells.columns());
      if (trial % 3 != 0 && stripe % 2 == 0) cells.values()[i] *= 0.05F;
    }
    const Wires wires{0.3 * std::pow(50, random.uniform(3)), 0.3 * std::pow(50, random.uniform(4))};
    const std::optional<Matrix<float>> estimate = estimated(cells, wires);
    if (!estimate) continue;
    ++accepted;
    EXPECT_LT(error_of(*estimate, solve_wires_exactly(cells, wires)), 0.01) << trial;
  }
  EXPECT_GT(accepted, 25U);
}

TEST(Wires, OneIdealKindOfWireLeavesALadder) {
  // Two cells of 40 kohm behind segments of 10 kohm: 50 kohm beside 40 make 22.2.
  Matrix<float> row(1, 2);
  std::ranges::fill(row.values(), 25e-6F);
  const Matrix<float> solved = solve_wires_exactly(row, {10e3, 0});
  EXPECT_NEAR(solved(0, 0) / 25e-6, 20 / 29.0, 1e-6);
  EXPECT_NEAR(solved(0, 1) / 25e-6, 16 / 29.0, 1e-6);
}

TEST(Wires, TheFastModelDeclinesWhatItWouldGetWrong) {
  EXPECT_FALSE(estimated(random_cells(64, 64, 25e-6F), {500, 500}));
  EXPECT_FALSE(estimated(random_cells(8, 8, 25e-6F), {1000, 1000}));
  Matrix<float> chessboard(64, 64);
  for (std::size_t i = 0; i < chessboard.values().size(); ++i)
    chessboard.values()[i] = (i / 64 + i) % 2 == 0 ? 25e-6F : 0;
  EXPECT_FALSE(estimated(chessboard, {30, 30}));
}

TEST(Wires, APairIsTwoNeighbouringDevicesOnItsRow) {
  const ArrayOptions options =
      settings_from({"ideal", "array.row_resistance=10kohm", "array.column_resistance=4kohm"})
          .hardware.array;
  for (const auto& [weight, series_ohm] :
       {std::pair{1.0F, 10e3 + 40e3 + 4e3}, {-1.0F, 2 * 10e3 + 40e3 + 4e3}}) {
    ArrayPlan plan{.layout = lay_out(1, 1, std::vector{1.0F}, true, 1, options), .targets = {1, 1}};
    std::vector<float> row(panel_columns);
    row[0] = weight;
    plan.targets.write(0, 0, row, 1);
    const Conductances array = program_array(plan, CellSource(plan, options, 0, RandomStream(1)));
    EXPECT_NEAR(array.cells(0, 0), weight * plan.grid() * 40e3 / series_ohm, 0.51);
  }
}

TEST(Wires, EachDeviceIsSolvedAtItsPlaceInItsTile) {
  // With ideal rows, a lone device is in series with the segments down to it. The tiles fit neither
  // the panels nor the patches, and partitions move the columns along.
  constexpr std::size_t rows = 90;
  constexpr std::size_t columns = 170;
  const ArrayOptions options =
      settings_from({"ideal", "array.rows=45", "array.columns=40", "array.row_resistance=0",
                     "array.column_resistance=1kohm", "array.wire_model=exact"})
          .hardware.array;
  const auto row_of = [](std::size_t column) { return column * 7 % rows; };
  const auto weight_of = [](std::size_t column) { return column % 3 == 0 ? -1.0F : 1.0F; };
  for (const std::size_t partitions : {1, 2}) {
    ArrayPlan plan{.layout = lay_out(rows, columns, std::vector{1.0F}, true, partitions, options),
                   .targets = {rows, columns}};
    for (std::size_t panel = 0; panel < plan.targets.panels(); ++panel) {
      Matrix<float> values(rows, panel_columns);
      const Range own = block_of(panel, panel_columns, columns);
      for (std::size_t column = own.begin; column < own.end; ++column)
        values(row_of(column), column - own.begin) = weight_of(column);
      plan.targets.write(panel, 0, values.values(), 1);
    }
    on_every_target([&] {
      const Conductances array = program_array(plan, CellSource(plan, options, 0, RandomStream(1)));
      for (std::size_t column = 0; column < columns; ++column) {
        const auto segments = static_cast<double>(row_of(column) % 45 + 1);
        ASSERT_NEAR(array.cells(row_of(column), column),
                    weight_of(column) * plan.grid() * 40 / (40 + segments), 0.51);
        ASSERT_EQ(array.cells((row_of(column) + 1) % rows, column), 0);
      }
    });
  }
}

}  // namespace
}  // namespace hdxbar
