#include "models/array/wires.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <utility>

#include "models/array/nodal.hpp"

namespace hdxbar {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;
using Tile = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Tile> view(const Matrix<float>& cells) {
  return {cells.values().data(), static_cast<Index>(cells.rows()),
          static_cast<Index>(cells.columns())};
}

Eigen::Map<Tile> view(Matrix<float>& cells) {
  return {cells.values().data(), static_cast<Index>(cells.rows()),
          static_cast<Index>(cells.columns())};
}

/// Resistive lines side by side, one in each row of `shunts`, each fed before its first node.
class Lines {
 public:
  /// A node stands for `lumped` cells, and lies at their middle.
  Lines(ArrayXXf shunts, double segment, double lumped = 1)
      : shunts_(std::move(shunts)),
        passes_(shunts_.rows(), shunts_.cols()),
        segment_(static_cast<float>(segment * lumped)),
        lead_(static_cast<float>(segment * (lumped + 1) / 2)) {
    ArrayXf load = ArrayXf::Zero(shunts_.rows());
    for (Index node = shunts_.cols() - 1; node >= 0; --node) {
      load += shunts_.col(node);
      passes_.col(node) = 1 / (1 + (node == 0 ? lead_ : segment_) * load);
      load *= passes_.col(node);
    }
  }

  /// The potential of each node, if the lines are fed at `feed` and the shunts lead to `beyond`.
  ArrayXXf potentials(const ArrayXf& feed, ArrayXXf beyond) const {
    // Backwards, the Norton current of all that lies behind a node; then forwards.
    ArrayXXf values = std::move(beyond);
    values *= shunts_;
    for (Index node = values.cols() - 2; node >= 0; --node) {
      values.col(node) += values.col(node + 1) * passes_.col(node + 1);
    }
    values.col(0) = passes_.col(0) * (feed + lead_ * values.col(0));
    for (Index node = 1; node < values.cols(); ++node) {
      values.col(node) = passes_.col(node) * (values.col(node - 1) + segment_ * values.col(node));
    }
    return values;
  }

  /// The share of the feed that each node loses, if the shunts lead to ground.
  MatrixXf drops() const {
    return 1 - potentials(ArrayXf::Ones(shunts_.rows()),
                          ArrayXXf::Zero(shunts_.rows(), shunts_.cols()));
  }

 private:
  ArrayXXf shunts_;
  ArrayXXf passes_;  ///< The share of its potential that the node before hands to a node.
  float segment_;
  float lead_;
};

/// The cells of a line in groups of equal length, but for the last. The potential along a line is
/// smooth, so a few groups give it to a thousandth of its drop.
struct Groups {
  explicit Groups(Index all) : cells(all), first_share(all), second_share(all) {
    constexpr Index most = 16;
    size = (cells + most - 1) / most;
    count = (cells + size - 1) / size;
    length = static_cast<double>(size);
    for (Index cell = 0; cell < cells; ++cell) {
      const double place = (static_cast<double>(cell) - (length - 1) / 2) / length;
      const double share = place < 0 ? 0 : place - static_cast<double>(before(cell));
      // There is no drop at the feed.
      first_share(cell) = static_cast<float>(
          place < 0 ? 2 * static_cast<double>(cell + 1) / (length + 1) : 1 - share);
      second_share(cell) = static_cast<float>(share);
    }
  }

  auto members(Index group) const {
    return Eigen::seqN(group * size, std::min(size, cells - group * size));
  }

  /// A cell's drop is interpolated between the middles of two groups.
  Index before(Index cell) const { return std::max<Index>(0, cell - size / 2) / size; }
  Index after(Index group) const { return std::min(group + 1, count - 1); }
  /// The first cell that has the group before it; for `count`, the end.
  Index first_behind(Index group) const {
    return group == 0 ? 0 : std::min(cells, group * size + size / 2);
  }

  /// Adds up the rows of each group.
  template <class Rows>
  Tile sums(const Rows& rows) const {
    Tile totals = Tile::Zero(count, rows.cols());
    for (Index cell = 0; cell < cells; ++cell) totals.row(cell / size) += rows.row(cell);
    return totals;
  }

  /// Shares each group's value out among its cells, in proportion to their weights.
  ArrayXf share_out(const VectorXf& values, ArrayXf weights) const {
    for (Index group = 0; group < count; ++group) {
      const float total = weights(members(group)).sum();
      weights(members(group)) *= total > 0 ? values(group) / total : 0;
    }
    return weights;
  }

  Index cells;
  Index size = 1;
  Index count = 1;
  double length = 1;
  ArrayXf first_share;  ///< Of the drop of the group before each cell.
  ArrayXf second_share;
};

/// A tile with each group of rows, and each of columns, joined into one line.
class CoarseMesh {
 public:
  CoarseMesh(const ArrayXXf& shunts, Wires wires, const Groups& rows, const Groups& columns)
      : shunts_(shunts),
        rows_(shunts, wires.row / rows.length, columns.length),
        columns_(shunts.transpose(), wires.column / columns.length, rows.length) {}

  /// Each cell's conductance, times the attenuation along its row and along its column.
  ArrayXXf direct() const {
    return shunts_ * (1 - rows_.drops().array()) * (1 - columns_.drops().transpose().array());
  }

  /// The current in each cell, by relaxation.
  ArrayXXf currents(const ArrayXf& inputs) const {
    constexpr int most_sweeps = 100;
    ArrayXXf on_columns = ArrayXXf::Zero(shunts_.rows(), shunts_.cols());
    ArrayXXf on_rows = rows_.potentials(inputs, on_columns);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      on_columns =
          columns_.potentials(ArrayXf::Zero(shunts_.cols()), on_rows.transpose()).transpose();
      const ArrayXXf before = std::exchange(on_rows, rows_.potentials(inputs, on_columns));
      if ((on_rows - before).abs().maxCoeff() < 3e-4F) break;
    }
    return shunts_ * (on_rows - on_columns);
  }

 private:
  ArrayXXf shunts_;
  Lines rows_;
  Lines columns_;
};

constexpr Index probes = 3;
constexpr float tolerance = 0.005F;  // Of full scale.

/// Weights with a pattern have sneak currents with that pattern, and an input that follows one of
/// the columns brings them out.
MatrixXf probing_inputs(const Eigen::Map<const Tile>& tile) {
  MatrixXf inputs(tile.rows(), probes);
  for (Index probe = 0; probe < probes; ++probe) {
    const ArrayXf column = tile.col(probe * (tile.cols() - 1) / (probes - 1));
    inputs.col(probe) = (column - column.mean()).sign();
  }
  return inputs;
}

/// The share of the sneak currents that a term of rank one misplaces. They pass three cells: from a
/// row to a column, on to another row, and on to another column.
float patterned_share(const Eigen::Map<const Tile>& tile, const MatrixXf& inputs) {
  MatrixXf all(tile.rows(), probes + 1);
  all << inputs, VectorXf::Ones(tile.rows());
  const MatrixXf reached = tile.transpose() * all / tile.maxCoeff();
  const MatrixXf sneaked = tile.transpose() * (tile * reached);
  const Eigen::RowVectorXf drive = reached.colwise().sum() / reached.col(probes).sum();
  return (sneaked - sneaked.col(probes) * drive).cwiseAbs().maxCoeff() /
         sneaked.col(probes).maxCoeff();
}

}  // namespace

Matrix<float> solve_wires_exactly(const Matrix<float>& cells, Wires wires) {
  if (wires.row > 0 && wires.column > 0) return solve_nodes(cells, wires);
  // If one kind of wire is ideal, no current sneaks from line to line.
  Matrix<float> solved = cells;
  view(solved).array() *= 1 - (Lines(view(cells), wires.row).drops() +
                               Lines(view(cells).transpose(), wires.column).drops().transpose())
                                  .array();
  return solved;
}

bool estimate_wires(Matrix<float>& cells, Wires wires) {
  const Eigen::Map<const Tile> tile = view(std::as_const(cells));
  const Groups rows(tile.rows());
  const Groups columns(tile.cols());
  MatrixXf row_loads(tile.rows(), columns.count);
  for (Index row = 0; row < tile.rows(); ++row) {
    for (Index group = 0; group < columns.count; ++group) {
      row_loads(row, group) = tile.row(row)(columns.members(group)).sum();
    }
  }
  const MatrixXf column_loads = rows.sums(tile).transpose();
  const VectorXf row_totals = row_loads.rowwise().sum();
  const VectorXf column_totals = column_loads.rowwise().sum();
  // To first order, the shares of their potentials that the most loaded row and column lose.
  // Sneak currents grow with the product of the two, and only many cells make them smooth.
  const double coupling = wires.row * static_cast<double>(cells.columns() + 1) / 2 *
                          row_totals.maxCoeff() * wires.column *
                          static_cast<double>(cells.rows() + 1) / 2 * column_totals.maxCoeff();
  const bool slight = coupling <= 0.01;
  if (!slight && (coupling > 3 || std::min(cells.rows(), cells.columns()) < 32)) return false;

  const CoarseMesh mesh(rows.sums(row_loads), wires, rows, columns);
  ArrayXXf coarse = mesh.direct();
  const ArrayXXf sneak = mesh.currents(ArrayXf::Ones(coarse.rows())) - coarse;
  VectorXf by_row = sneak.rowwise().sum().max(0);
  if (by_row.sum() > 0) by_row /= by_row.sum();
  const VectorXf by_column = sneak.colwise().sum().max(0).transpose();
  if (!slight) {
    coarse += (by_row * by_column.transpose()).array();
    const float allowed = tolerance * coarse.colwise().sum().maxCoeff();
    const MatrixXf inputs = probing_inputs(tile);
    if (by_column.maxCoeff() > allowed &&
        patterned_share(tile, inputs) * by_column.maxCoeff() > allowed)
      return false;
    for (Index probe = 0; probe < probes; ++probe) {
      const ArrayXf input = rows.sums(inputs.col(probe)).col(0) / rows.length;
      const ArrayXXf error = coarse.colwise() * input - mesh.currents(input);
      if (error.colwise().sum().abs().maxCoeff() > allowed) return false;
    }
  }

  const MatrixXf along = Lines(row_loads, wires.row, columns.length).drops();
  const MatrixXf down = Lines(column_loads, wires.column, rows.length).drops();
  const ArrayXf row_sneak = rows.share_out(by_row, row_totals);
  const ArrayXf column_sneak = columns.share_out(by_column, column_totals);
  for (Index row = 0; row < tile.rows(); ++row) {
    const Index above = rows.before(row);
    for (Index group = 0; group < columns.count; ++group) {
      const Index first = columns.first_behind(group);
      const auto own = Eigen::seqN(first, columns.first_behind(group + 1) - first);
      const auto on_row = 1 - along(row, group) * columns.first_share(own) -
                          along(row, columns.after(group)) * columns.second_share(own);
      const auto on_column = 1 - rows.first_share(row) * down.col(above)(own).array() -
                             rows.second_share(row) * down.col(rows.after(above))(own).array();
      Eigen::Map<ArrayXf> part(&cells(row, 0) + first, own.size());
      part = part * on_row * on_column + row_sneak(row) * column_sneak(own);
    }
  }
  return true;
}

}  // namespace hdxbar
