#include "hdc/exchange/readmemh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

constexpr std::string_view sizes_heading = "// The sizes of the memory images in this folder.\n";

/// A memory whose words each hold `fields` numbers of `bits` bits, with field 0 in the lowest bits.
struct Image {
  std::string_view name;
  std::string_view meaning;
  std::size_t words = 0;
  std::size_t fields = 1;
  std::size_t bits = 32;  ///< 1, or a multiple of 4.
  std::function<std::int64_t(std::size_t word, std::size_t field)> value;
};

void append_word(const Image& image, std::size_t word, std::string& text) {
  for (std::size_t digit = divide_up(image.fields * image.bits, 4); digit-- > 0;) {
    std::uint64_t nibble = 0;
    if (image.bits == 1) {
      const Range fields = block_of(digit, 4, image.fields);
      for (std::size_t field = fields.begin; field < fields.end; ++field) {
        nibble |= image.value(word, field) << (field - fields.begin);
      }
    } else {
      nibble = image.value(word, 4 * digit / image.bits) >> (4 * digit % image.bits);
    }
    text += "0123456789abcdef"[nibble % 16];
  }
  text += '\n';
}

void add_image(std::vector<Member>& files, const Image& image) {
  std::string text = fmt::format("// {} words of {} bits: {}\n", image.words,
                                 image.fields * image.bits, image.meaning);
  for (std::size_t word = 0; word < image.words; ++word) append_word(image, word, text);
  files.push_back({fmt::format("{}.hex", image.name), std::move(text)});
}

bool is_our_image(std::string_view start) {
  const std::string_view heading = start.substr(0, start.find('\n'));
  return start.starts_with(sizes_heading) ||
         (heading.starts_with("// ") && heading.find(" words of ") < heading.find(" bits: ") &&
          heading.find(" bits: ") != std::string_view::npos);
}

Image bit_image(std::string_view name, std::string_view meaning, const BitMatrix& rows) {
  return {
      name,        meaning,
      rows.rows(), rows.dimensions(),
      1,           [&rows](std::size_t row, std::size_t d) { return test_bit(rows.row(row), d); }};
}

/// The weights as the whole numbers that classify() computes with.
Matrix<std::int16_t> weight_codes(const Cascade& cascade) {
  const float scale = code_scale(cascade);
  Matrix<std::int16_t> codes(cascade.weights.rows(), cascade.weights.columns());
  std::ranges::transform(cascade.weights.values(), codes.values().begin(), [&](float weight) {
    return static_cast<std::int16_t>(std::lrint(weight * scale));
  });
  return codes;
}

/// The cascade that the images hold, which may break a near tie differently from real weights.
Cascade in_codes(Cascade cascade) {
  if (cascade.levels != 0) return cascade;
  const float scale = code_scale(cascade);
  for (float& weight : cascade.weights.values()) weight = std::nearbyint(weight * scale);
  for (CascadeNode& node : cascade.nodes) node.margin *= scale;
  return cascade;
}

/// In 64 bits, since a float cannot hold every sum of 16-bit codes.
Matrix<std::int64_t> exact_scores(const Matrix<std::int16_t>& codes, const BitMatrix& queries,
                                  bool unipolar) {
  Matrix<std::int64_t> scores(queries.rows(), codes.rows());
  parallel_for(queries.rows(), [&](std::size_t i) {
    std::vector<std::int16_t> query(queries.dimensions());
    unpack_bits(queries.row(i), unipolar ? 0 : -1, query);
    for (std::size_t row = 0; row < codes.rows(); ++row) {
      scores(i, row) =
          std::inner_product(query.begin(), query.end(), codes.row(row).begin(), std::int64_t{0});
    }
  });
  return scores;
}

void add_encoder_images(std::vector<Member>& files, const CosineEncoder& encoder,
                        const Samples& /*golden*/) {
  add_image(files, {"base", "the base hypervector of each feature", encoder.base.rows(),
                    encoder.base.columns(), 16,
                    [&](std::size_t f, std::size_t d) { return encoder.base(f, d); }});
  add_image(files, {"phase", "the phase of each dimension, in 1/65536 turns", 1,
                    encoder.phase.size(), 16, [&](std::size_t /*word*/, std::size_t d) {
                      return std::lrint(encoder.phase[d] * 65536);
                    }});
}

void add_encoder_images(std::vector<Member>& files, const BinaryEncoder& encoder,
                        const Samples& golden) {
  add_image(files, bit_image("items", "the item memory", encoder.items));
  add_image(files, {"tie_breaker", "the tie-breaking vector", 1, encoder.items.dimensions(), 1,
                    [&](std::size_t /*word*/, std::size_t d) {
                      return test_bit(encoder.tie_breaker, d);
                    }});
  std::vector<std::size_t> counts;
  std::vector<std::uint32_t> operands;
  std::size_t arity = 1;
  for (std::size_t i = 0; i < golden.size(); ++i) {
    const Terms terms = list_terms(encoder, golden, i);
    operands.insert(operands.end(), terms.operands.begin(), terms.operands.end());
    counts.push_back(terms.size());
    arity = terms.arity;
  }
  add_image(files, {"terms", "the item rows that each term binds, query after query",
                    operands.size() / arity, arity, 32,
                    [&](std::size_t term, std::size_t i) { return operands[term * arity + i]; }});
  add_image(files, {"term_counts", "the number of terms in each query", counts.size(), 1, 32,
                    [&](std::size_t query, std::size_t /*field*/) { return counts[query]; }});
}

void add_tree_images(std::vector<Member>& files, const Cascade& cascade) {
  add_image(files, {"branches", "for each vector its class, or minus the node that it opens",
                    cascade.branches.size(), 1, 32, [&](std::size_t row, std::size_t /*field*/) {
                      return branch_code(cascade.branches[row]);
                    }});
  // Scores are whole numbers, so "within the margin" is the same for the margin rounded up.
  const double scale = code_scale(cascade);
  add_image(files, {"nodes", "{margin, first vector after it, first vector} for each node",
                    cascade.nodes.size(), 3, 64, [&](std::size_t index, std::size_t field) {
                      const auto [vectors, margin] = cascade.nodes[index];
                      const std::array<std::size_t, 3> fields{
                          vectors.begin, vectors.end,
                          static_cast<std::size_t>(std::min(std::ceil(margin * scale), 1e18))};
                      return fields[field];
                    }});
}

}  // namespace

void export_readmemh(const Model& model, const Samples& golden, const std::filesystem::path& folder,
                     std::span<const InputFile> inputs) {
  require(golden.size() > 0, "there are no samples to make golden queries of");
  const Cascade& cascade = model.cascade;
  const BitMatrix queries = encode(model.encoder, golden);
  const std::vector<Label> answers = classify(in_codes(cascade), queries).labels;
  const Matrix<std::int16_t> codes = weight_codes(cascade);
  const Matrix<std::int64_t> scores = exact_scores(codes, queries, cascade.unipolar);
  const std::size_t weight_bits = cascade.levels == 2 ? 1 : 16;

  std::vector<Member> files;
  std::visit([&](const auto& encoder) { add_encoder_images(files, encoder, golden); },
             model.encoder);
  add_tree_images(files, cascade);
  add_image(files, {"weights", "the stored vectors", codes.rows(), codes.columns(), weight_bits,
                    [&](std::size_t row, std::size_t d) {
                      return weight_bits == 1 ? int{codes(row, d) > 0} : int{codes(row, d)};
                    }});
  add_image(files, bit_image("queries", "the golden queries", queries));
  add_image(files,
            {"scores", "the score of each vector, query after query", scores.values().size(), 1, 64,
             [&](std::size_t word, std::size_t /*field*/) { return scores.values()[word]; }});
  add_image(files, {"answers", "the class of each golden query", answers.size(), 1, 32,
                    [&](std::size_t query, std::size_t /*field*/) { return answers[query]; }});

  std::string sizes(sizes_heading);
  for (const auto& [name, value] : {std::pair{"DIMENSIONS", queries.dimensions()},
                                    {"CLASSES", model.schema.classes.size()},
                                    {"VECTORS", codes.rows()},
                                    {"NODES", cascade.nodes.size()},
                                    {"WEIGHT_BITS", weight_bits},
                                    {"UNIPOLAR", cascade.unipolar ? 1 : 0},
                                    {"QUERIES", queries.rows()}}) {
    sizes += fmt::format("localparam integer {} = {};\n", name, value);
  }
  files.push_back({"model.vh", std::move(sizes)});
  for (const Member& file : files) check_output(folder / file.name, inputs, is_our_image);
  write_files(folder, files);
}

}  // namespace hdxbar
