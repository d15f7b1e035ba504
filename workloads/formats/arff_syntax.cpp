#include "workloads/formats/arff_syntax.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "hdc/error.hpp"
#include "workloads/formats/tagged_text.hpp"

namespace hdxbar::arff {
namespace {

struct Token {
  std::string text;
  bool quoted = false;
};

/// Takes a line apart from its front. A % outside quotes ends it.
class Scanner {
 public:
  Scanner(std::string_view text, const std::string& place) : rest_(text), place_(place) {}

  bool at(char mark) {
    rest_ = trimmed(rest_);
    return rest_.starts_with(mark);
  }
  bool at_end() { return at('%') || rest_.empty(); }
  bool take(char mark) {
    const bool found = at(mark);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  /// A quoted token, or a bare one up to any of `ends`.
  Token token(std::string_view ends) {
    for (const char quote : {'\'', '"'}) {
      if (take(quote)) return {quoted(quote), true};
    }
    const std::string_view bare = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(bare.size());
    return {std::string(trimmed(bare))};
  }

  InputError fault(std::string_view what) const {
    return InputError(fmt::format("{}: {}; mend the line", place_, what));
  }

 private:
  std::string quoted(char quote) {
    std::string text;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      if (rest_[i] == quote) {
        rest_.remove_prefix(i + 1);
        return text;
      }
      const bool escaped = rest_[i] == '\\';
      if (escaped) ++i;
      if (i == rest_.size()) break;
      const std::size_t control = escaped ? std::string_view("nrt").find(rest_[i]) : 3;
      text += control < 3 ? "\n\r\t"[control] : rest_[i];
    }
    throw fault("a quote is never closed");
  }

  std::string_view rest_;
  const std::string& place_;
};

Attribute parse_attribute(const Line& line, const std::string& place) {
  Scanner scanner(after_tag(line), place);
  Attribute attribute{.name = scanner.token(" \t{").text};
  if (scanner.take('{')) {
    attribute.type = Type::nominal;
    while (!scanner.take('}')) {
      if (scanner.at_end()) throw scanner.fault("the list of categories has no closing }");
      Token word = scanner.token(",\t}");
      scanner.take(',');
      if (attribute.places.emplace(word.text, attribute.words.size()).second) {
        attribute.words.push_back(std::move(word.text));
      }
    }
    if (attribute.words.empty()) throw scanner.fault("the list of categories is empty");
    return attribute;
  }
  static const std::map<std::string, Type> types{
      {"numeric", Type::numeric}, {"real", Type::numeric}, {"integer", Type::numeric},
      {"string", Type::string},   {"date", Type::string},  {"relational", Type::relational}};
  const std::string type = lower_case(scanner.token(" \t[(%").text);
  if (!types.contains(type)) {
    throw scanner.fault(shown(type) +
                        " is none of numeric, string, date, relational and a list in braces");
  }
  attribute.type = types.at(type);
  return attribute;
}

double value_of(Token token, Attribute& attribute, const std::string& place) {
  if (token.text == "?" && !token.quoted) return NAN;
  if (attribute.type == Type::numeric) return tagged_number(token.text, place);
  if (attribute.type != Type::nominal) {
    attribute.words.push_back(std::move(token.text));
    return static_cast<double>(attribute.words.size() - 1);
  }
  const auto found = attribute.places.find(token.text);
  if (found != attribute.places.end()) return static_cast<double>(found->second);
  throw InputError(fmt::format("{}: {} is not among the categories that the header gives for {}",
                               place, shown(token.text), shown(attribute.name)));
}

/// Pairs of an index and a value. What is left out is 0, the first category or an empty string.
void parse_sparse(Scanner& scanner, std::span<Attribute> attributes, const std::string& place,
                  std::span<double> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (attributes[i].type != Type::numeric && attributes[i].type != Type::nominal) row[i] = NAN;
  }
  while (!scanner.take('}')) {
    if (scanner.at_end()) throw scanner.fault("the row has no closing }");
    const std::string word = scanner.token(" \t").text;
    std::size_t index = row.size();
    const char* const end = word.data() + word.size();
    if (std::from_chars(word.data(), end, index).ptr != end || index >= row.size()) {
      throw scanner.fault(fmt::format("{} is no index from 0 to {}", shown(word), row.size() - 1));
    }
    row[index] = value_of(scanner.token(",}"), attributes[index], place);
    scanner.take(',');
  }
}

void parse_dense(Scanner& scanner, std::span<Attribute> attributes, const std::string& place,
                 std::span<double> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (i > 0) scanner.take(',');
    if (scanner.at_end()) {
      throw scanner.fault(fmt::format("the row has {} values, not {}", i, row.size()));
    }
    // Weka also parts values by spaces, but a bare word with a space in it is common elsewhere.
    const bool numeric = attributes[i].type == Type::numeric;
    row[i] = value_of(scanner.token(numeric ? ", \t%" : ",\t%"), attributes[i], place);
  }
}

}  // namespace

std::vector<Attribute> parse_attributes(std::span<const Line> header, const std::string& source) {
  std::vector<Attribute> attributes;
  bool inside = false;
  for (const Line& line : header) {
    const std::string tag = tag_of(line);
    const std::string place = line_place(source, line);
    if (tag == "@attribute") {
      Attribute attribute = parse_attribute(line, place);
      const bool opens = attribute.type == Type::relational;
      (inside ? attributes.back().parts : attributes).push_back(std::move(attribute));
      inside |= opens;
    } else if (tag == "@end") {
      inside = false;
    } else if (tag != "@relation") {
      throw InputError(
          fmt::format("{}: {} is none of @relation, @attribute and @data", place, shown(tag)));
    }
  }
  require(!attributes.empty(), source + " has no line @attribute");
  return attributes;
}

bool parse_row(std::string_view text, std::span<Attribute> attributes, const std::string& place,
               std::vector<double>& values) {
  values.resize(values.size() + attributes.size());
  Scanner scanner(text, place);
  (scanner.take('{') ? parse_sparse : parse_dense)(scanner, attributes, place,
                                                   std::span(values).last(attributes.size()));
  scanner.take(',');
  const bool weighted = scanner.take('{');
  if (weighted) scanner.token("}");
  if ((weighted && !scanner.take('}')) || !scanner.at_end()) {
    throw scanner.fault(fmt::format("the row has more than {} values", attributes.size()));
  }
  return weighted;
}

}  // namespace hdxbar::arff
