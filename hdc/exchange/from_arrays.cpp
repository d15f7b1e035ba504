#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "hdc/error.hpp"
#include "hdc/exchange/array_reader.hpp"
#include "hdc/exchange/arrays.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t any = ArrayReader::any;
constexpr std::int64_t most_indices = 1 << 24;

void check_levels(const Cascade& cascade) {
  require(cascade.levels != 1 && (!cascade.unipolar || cascade.levels == 2),
          "array 'weight_levels' must be 0, or 2 or more; and 2 if 'unipolar' is set");
  if (cascade.levels == 0) return;
  const auto steps = static_cast<double>(cascade.levels - 1);
  for (const double weight : cascade.weights.values()) {
    const double share = cascade.unipolar ? weight : (weight + 1) / 2;
    if (share < 0 || share > 1 || std::abs(std::nearbyint(share * steps) / steps - share) > 1e-6) {
      throw InputError(fmt::format("array 'weights' holds {}, which is not one of its {} levels",
                                   static_cast<float>(weight), cascade.levels));
    }
  }
}

/// One parent for each node, with a lower index, rules out cycles and unreachable nodes alike.
void check_tree(const Cascade& cascade) {
  std::vector<std::size_t> parents(cascade.nodes.size());
  for (std::size_t node = 0; node < cascade.nodes.size(); ++node) {
    require(cascade.nodes[node].margin >= 0, "array 'margins' must not be negative");
    for (std::size_t row = cascade.nodes[node].vectors.begin; row < cascade.nodes[node].vectors.end;
         ++row) {
      const Branch branch = cascade.branches[row];
      if (branch.is_class) continue;
      require(
          branch.index > node,
          fmt::format("array 'branches' leads from node {} back to node {}", node, branch.index));
      ++parents[branch.index];
    }
  }
  for (std::size_t node = 1; node < parents.size(); ++node) {
    require(parents[node] == 1, fmt::format("array 'branches' leads to node {} {} times, not once",
                                            node, parents[node]));
  }
}

void read_tree(ArrayReader& reader, Cascade& cascade, const std::string& prefix) {
  const std::size_t rows = cascade.weights.rows();
  const auto sizes = reader.integers(prefix + "node_sizes", any, 1, most_indices);
  require(std::cmp_equal(std::reduce(sizes.begin(), sizes.end()), rows),
          fmt::format("array 'node_sizes' must add up to the {} rows of 'weights'", rows));
  const std::vector<float> margins = reader.floats(prefix + "margins", sizes.size(), 0);
  cascade.nodes.clear();
  std::size_t end = 0;
  for (std::size_t node = 0; node < sizes.size(); ++node) {
    cascade.nodes.push_back({{end, end + sizes[node]}, margins[node]});
    end += sizes[node];
  }
  cascade.branches.clear();
  for (const std::int64_t branch :
       reader.integers(prefix + "branches", rows, 1 - std::ssize(sizes),
                       static_cast<std::int64_t>(std::max(rows, most_classes)) - 1)) {
    cascade.branches.push_back({branch >= 0, static_cast<std::uint32_t>(std::abs(branch))});
  }
  check_tree(cascade);
}

Cascade read_vectors(ArrayReader& reader, const std::string& prefix) {
  Cascade cascade = flat_cascade(reader.matrix(prefix + "weights", any));
  require(cascade.weights.columns() <= max_dimensions,
          fmt::format("array 'weights' has more than {} dimensions", max_dimensions));
  cascade.levels = reader.integer("weight_levels", 0, std::int64_t{1} << 32, 0);
  cascade.unipolar = reader.integer("unipolar", 0, 1, 0) == 1;
  check_levels(cascade);
  if (reader.has(prefix + "branches") || reader.has(prefix + "node_sizes")) {
    read_tree(reader, cascade, prefix);
  } else if (!prefix.empty()) {
    cascade.nodes.front().margin = reader.floats(prefix + "margins", 1)[0];
    check_tree(cascade);
  }
  return cascade;
}

bool is_flat(const Cascade& cascade, std::size_t classes) {
  return cascade.nodes.size() == 1 && cascade.branches == flat_cascade({classes, 1}).branches;
}

/// Checks a stage that is to follow those that `cascade` has.
void check_stage(const Cascade& cascade, const Cascade& stage) {
  const std::size_t classes = cascade.weights.rows();
  require(is_flat(cascade, classes), "array 'weights' must have one row for each class, in order");
  const std::size_t before = cascade.stages.empty() ? 0 : cascade.stages.back().weights.columns();
  const std::size_t dimensions = stage.weights.columns();
  require(
      dimensions % stage_unit == 0 && dimensions > before && dimensions < cascade.weights.columns(),
      fmt::format("its weights have {} dimensions; a multiple of {} above {} and below {} would do",
                  dimensions, stage_unit, before, cascade.weights.columns()));
  require(
      cascade.stages.empty() || is_flat(stage, classes),
      fmt::format("its weights must have one row for each of the {} classes, in order", classes));
  for (const Branch branch : stage.branches) {
    require(!branch.is_class || branch.index < classes,
            fmt::format("it leads to class {}, but there are only {}", branch.index, classes));
  }
}

Cascade read_cascade(ArrayReader& reader) {
  constexpr std::size_t most_stages = 32;
  Cascade cascade = read_vectors(reader, "");
  for (std::size_t index = 0; reader.has(stage_prefix(index) + "weights"); ++index) {
    require(index < most_stages, fmt::format("a model may have at most {} stages", most_stages));
    try {
      Cascade stage = read_vectors(reader, stage_prefix(index));
      check_stage(cascade, stage);
      cascade.stages.push_back(std::move(stage));
    } catch (const InputError& error) {
      throw InputError(fmt::format("stage {} will not do: {}", index + 1, error.what()));
    }
  }
  return cascade;
}

Schema plain_schema(ArrayReader& reader, const Encoder& encoder, const Cascade& cascade) {
  Schema schema;
  const EncoderShape shape = encoder.shape();
  schema.kind = shape.input;
  schema.columns.resize(shape.width);
  schema.label_column = schema.columns.size();
  if (reader.has("origin")) {
    const std::vector<double> origins = reader.doubles("origin", schema.columns.size());
    require(origins.size() == schema.columns.size(), "array 'origin' does not apply to texts");
    for (std::size_t i = 0; i < origins.size(); ++i) schema.columns[i].origin = origins[i];
  }
  if (shape.input == SampleKind::signal) {
    schema.window = reader.integer("window", 1, most_indices, shape.least_steps);
    schema.stride = reader.integer("stride", 1, most_indices, 1);
  }
  for (const Branch& branch : cascade.branches) {
    while (branch.is_class && schema.classes.size() <= branch.index) {
      schema.classes.push_back(std::to_string(schema.classes.size()));
    }
  }
  if (reader.has("classes")) schema.classes = reader.texts("classes", schema.classes.size());
  return schema;
}

}  // namespace

Model from_arrays(const NamedArrays& arrays) {
  ArrayReader reader(arrays);
  Model model{.cascade = read_cascade(reader), .record = {.imported = true}};
  const std::size_t dimensions = model.cascade.weights.columns();
  // Stored vectors alone are for given queries, but the arrays of an encoder must say which it is.
  const bool named = reader.has("encoder") || reader.has("base") || reader.has("items");
  const auto kind = named ? value_named<EncoderKind>(reader.texts("encoder", 1)[0], encoder_names)
                          : EncoderKind::given;
  require(kind != EncoderKind::automatic, "array 'encoder' must name an encoder, not 'auto'");
  model.encoder = encoder_type(kind).read(reader, kind, dimensions);
  require(model.encoder.shape().code.bits == 1 || !model.cascade.unipolar,
          "array 'unipolar' is for queries of one bit");
  model.schema = plain_schema(reader, model.encoder, model.cascade);
  reader.finish();
  return model;
}

}  // namespace hdxbar
