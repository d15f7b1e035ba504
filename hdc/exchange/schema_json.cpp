#include "hdc/exchange/schema_json.hpp"

#include <boost/json.hpp>

#include "hdc/names.hpp"

namespace hdxbar {
namespace {

constexpr std::array kind_names{"features", "text", "signal"};

std::vector<std::string> strings_of(const boost::json::value& json) {
  std::vector<std::string> strings;
  for (const boost::json::value& item : json.as_array()) strings.emplace_back(item.as_string());
  return strings;
}

boost::json::array array_of(const std::vector<std::string>& strings) {
  return boost::json::array(strings.begin(), strings.end());
}

}  // namespace

boost::json::value schema_to_json(const Schema& schema) {
  boost::json::array columns;
  for (const Column& column : schema.columns) {
    columns.push_back({{"name", column.name},
                       {"categories", array_of(column.categories)},
                       {"fill", double{column.fill}}});
  }
  return {{"kind", name_of(schema.kind, kind_names)},
          {"classes", array_of(schema.classes)},
          {"label_name", schema.label_name},
          {"label_column", schema.label_column},
          {"text_name", schema.text_name},
          {"window", schema.window},
          {"stride", schema.stride},
          {"columns", std::move(columns)}};
}

Schema schema_from_json(const boost::json::value& json) {
  Schema schema{.kind = value_named<SampleKind>(json.at("kind").as_string(), kind_names),
                .label_name = std::string(json.at("label_name").as_string()),
                .label_column = json.at("label_column").to_number<std::size_t>(),
                .window = json.at("window").to_number<std::uint32_t>(),
                .stride = json.at("stride").to_number<std::uint32_t>(),
                .classes = strings_of(json.at("classes"))};
  if (const auto* name = json.as_object().if_contains("text_name")) {
    schema.text_name = name->as_string();
  }
  for (const boost::json::value& column : json.at("columns").as_array()) {
    schema.columns.push_back({std::string(column.at("name").as_string()),
                              strings_of(column.at("categories")),
                              static_cast<float>(column.at("fill").to_number<double>())});
  }
  return schema;
}

}  // namespace hdxbar
