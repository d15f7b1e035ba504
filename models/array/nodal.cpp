#include "models/array/nodal.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "hdc/parallel.hpp"
#include "hdc/range.hpp"

namespace hdxbar {
namespace {

using Indices = std::vector<Eigen::Index>;

constexpr std::size_t most_cells_in_a_leaf = 9;
constexpr std::size_t least_cells_for_threads = 4096;
constexpr std::size_t strip_ports = 192;

/// A rectangle of cells, each with the wire segments that lead to it. Its ports are the nodes
/// before its rows and before its columns and, unless the wires end there, their last nodes.
struct Region {
  Range rows;
  Range columns;
  bool rows_go_on = false;
  bool columns_go_on = false;

  /// The numbers of ports on the four sides, in that order.
  std::array<std::size_t, 4> sides() const {
    return {rows.size(), columns.size(), rows_go_on ? rows.size() : 0,
            columns_go_on ? columns.size() : 0};
  }
  /// The number of the first port of a side; for 4, that of all ports.
  Eigen::Index first_port(std::size_t side) const {
    const std::array<std::size_t, 4> counts = sides();
    return static_cast<Eigen::Index>(std::reduce(counts.begin(), counts.begin() + side));
  }
};

/// The admittances between the first `kept` nodes, with no current into the others.
Eigen::MatrixXd eliminate_rest(Eigen::MatrixXd& all, Eigen::Index kept) {
  const Eigen::Index inner = all.rows() - kept;
  Eigen::Ref<Eigen::MatrixXd> corner = all.bottomRightCorner(inner, inner);
  auto coupling = all.bottomLeftCorner(inner, kept);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(corner);
  const auto in_strips = [&](const auto& work) {
    parallel_blocks(kept, strip_ports, [&](Range strip) {
      work(static_cast<Eigen::Index>(strip.begin), static_cast<Eigen::Index>(strip.size()));
    });
  };
  in_strips([&](Eigen::Index first, Eigen::Index count) {
    factor.matrixL().solveInPlace(coupling.middleCols(first, count));
  });
  in_strips([&](Eigen::Index first, Eigen::Index count) {
    const auto own = coupling.middleCols(first, count);
    const Eigen::Index below = kept - first - count;
    all.block(first, first, count, count)
        .selfadjointView<Eigen::Lower>()
        .rankUpdate(own.transpose(), -1);
    all.block(first + count, first, below, count).noalias() -=
        coupling.rightCols(below).transpose() * own;
  });
  return all.topLeftCorner(kept, kept).selfadjointView<Eigen::Lower>();
}

Eigen::MatrixXd reduce_leaf(const Matrix<float>& cells, Wires wires, const Region& region) {
  const auto height = static_cast<Eigen::Index>(region.rows.size());
  const auto width = static_cast<Eigen::Index>(region.columns.size());
  const Eigen::Index nodes = height + width + 2 * height * width;
  Eigen::MatrixXd all = Eigen::MatrixXd::Zero(nodes, nodes);
  const auto join = [&](Eigen::Index first, Eigen::Index second, double conductance) {
    all(first, first) += conductance;
    all(second, second) += conductance;
    all(first, second) = all(second, first) = -conductance;
  };
  Eigen::Index next = region.first_port(4);
  Indices above(width);
  std::ranges::iota(above, height);
  for (Eigen::Index i = 0; i < height; ++i) {
    for (Eigen::Index j = 0, before = i; j < width; ++j) {
      const Eigen::Index on_row =
          j + 1 == width && region.rows_go_on ? region.first_port(2) + i : next++;
      const Eigen::Index on_column =
          i + 1 == height && region.columns_go_on ? region.first_port(3) + j : next++;
      join(std::exchange(before, on_row), on_row, 1 / wires.row);
      join(std::exchange(above[j], on_column), on_column, 1 / wires.column);
      join(on_row, on_column, cells(region.rows.begin + i, region.columns.begin + j));
    }
  }
  return eliminate_rest(all, region.first_port(4));
}

/// The number that each port of `half` has among the nodes of `whole`. Those on the cut come last.
Indices places_in(const Region& whole, const Region& half) {
  const std::array is_outer{half.columns.begin == whole.columns.begin,
                            half.rows.begin == whole.rows.begin,
                            half.columns.end == whole.columns.end, half.rows.end == whole.rows.end};
  Indices places;
  for (std::size_t side = 0; side < 4; ++side) {
    const std::size_t offset = side % 2 == 0 ? half.rows.begin - whole.rows.begin
                                             : half.columns.begin - whole.columns.begin;
    const Eigen::Index first = whole.first_port(is_outer.at(side) ? side : 4);
    for (std::size_t port = 0; port < half.sides().at(side); ++port)
      places.push_back(first + static_cast<Eigen::Index>(offset + port));
  }
  return places;
}

/// The admittances between the region's ports.
Eigen::MatrixXd reduce(const Matrix<float>& cells, Wires wires, const Region& region) {
  if (region.rows.size() * region.columns.size() <= most_cells_in_a_leaf)
    return reduce_leaf(cells, wires, region);
  const bool cuts_rows = region.columns.size() > region.rows.size();
  Range Region::* const split = cuts_rows ? &Region::columns : &Region::rows;
  std::array halves{region, region};
  (halves[0].*split).end = (halves[1].*split).begin += (region.*split).size() / 2;
  (cuts_rows ? halves[0].rows_go_on : halves[0].columns_go_on) = true;

  const Eigen::Index nodes =
      region.first_port(4) +
      static_cast<Eigen::Index>(cuts_rows ? region.rows.size() : region.columns.size());
  std::array<Eigen::MatrixXd, 2> reduced;
  const bool is_large = region.rows.size() * region.columns.size() >= least_cells_for_threads;
  parallel_blocks(2, is_large ? 1 : 2, [&](Range own) {
    for (std::size_t i = own.begin; i < own.end; ++i)
      reduced.at(i) = reduce(cells, wires, halves.at(i));
  });
  Eigen::MatrixXd all = Eigen::MatrixXd::Zero(nodes, nodes);
  for (std::size_t i = 0; i < 2; ++i) {
    const Indices places = places_in(region, halves.at(i));
    all(places, places) += std::exchange(reduced.at(i), {});
  }
  return eliminate_rest(all, region.first_port(4));
}

}  // namespace

Matrix<float> solve_nodes(const Matrix<float>& cells, Wires wires) {
  const Eigen::MatrixXd ports = reduce(cells, wires, {{0, cells.rows()}, {0, cells.columns()}});
  const auto rows = static_cast<Eigen::Index>(cells.rows());
  const auto columns = static_cast<Eigen::Index>(cells.columns());
  Matrix<float> transfer(cells.rows(), cells.columns());
  Eigen::Map<Eigen::MatrixXf>(transfer.values().data(), columns, rows) =
      -ports.bottomLeftCorner(columns, rows).cast<float>();
  return transfer;
}

}  // namespace hdxbar
