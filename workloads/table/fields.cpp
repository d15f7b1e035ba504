#include "workloads/table/fields.hpp"

namespace hdxbar {
namespace {

class Scanner {
 public:
  Scanner(std::string_view text, char separator) : text_(text), separator_(separator) {}

  std::size_t split(std::vector<std::string_view>& fields) const {
    for (std::size_t at = 0;; ++at) {
      const std::size_t start = skip_padding(at);
      if (by_spaces() && ends_record(start)) return start;
      at = quoted_end(start);
      while (!ends_field(at)) ++at;
      fields.push_back(trimmed(text_.substr(start, at - start)));
      if (ends_record(at)) return at;
    }
  }

 private:
  bool by_spaces() const { return separator_ == any_spaces || separator_ == two_or_more_spaces; }
  bool is_blank(std::size_t at) const {
    return at < text_.size() && (text_[at] == ' ' || text_[at] == '\t');
  }
  bool ends_record(std::size_t at) const {
    return at >= text_.size() || text_[at] == '\n' || text_[at] == '\r';
  }
  bool ends_field(std::size_t at) const {
    if (ends_record(at)) return true;
    if (!by_spaces()) return text_[at] == separator_;
    return is_blank(at) && (separator_ == any_spaces || is_blank(at + 1));
  }
  std::size_t skip_padding(std::size_t at) const {
    while (is_blank(at) && (by_spaces() || text_[at] != separator_)) ++at;
    return at;
  }

  /// Just past the closing quote, or `start` if the field is not wholly in quotes.
  std::size_t quoted_end(std::size_t start) const {
    if (start >= text_.size() || text_[start] != '"') return start;
    std::size_t quote = text_.find('"', start + 1);
    while (quote != std::string_view::npos && text_.substr(quote).starts_with("\"\"")) {
      quote = text_.find('"', quote + 2);
    }
    if (quote == std::string_view::npos) return start;
    return ends_field(quote + 1) || ends_field(skip_padding(quote + 1)) ? quote + 1 : start;
  }

  std::string_view text_;
  char separator_;
};

}  // namespace

std::size_t split_fields(std::string_view text, char separator,
                         std::vector<std::string_view>& fields) {
  fields.clear();
  return Scanner(text, separator).split(fields);
}

std::vector<Line> join_records(std::span<const Line> lines, char separator) {
  std::vector<Line> records;
  std::vector<std::string_view> fields;
  for (Line line : lines) {
    if (!records.empty() && line.text.begin() < records.back().text.end()) continue;
    if (line.text.contains('"')) {
      const std::string_view rest(line.text.begin(), lines.back().text.end());
      line.text = rest.substr(0, split_fields(rest, separator, fields));
    }
    records.push_back(line);
  }
  return records;
}

std::size_t filled_width(std::span<const std::string_view> fields) {
  std::size_t width = fields.size();
  while (width > 0 && unquoted(fields[width - 1]).empty()) --width;
  return width;
}

std::string field_text(std::string_view field) {
  const std::string_view inner = unquoted(field);
  if (!is_quoted(field)) return std::string(inner);
  std::string text;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    if (inner[i] != '\r') text += inner[i];
    if (inner.substr(i).starts_with("\"\"")) ++i;
  }
  return text;
}

}  // namespace hdxbar
