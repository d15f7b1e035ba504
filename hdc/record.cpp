#include "hdc/record.hpp"

#include <boost/json.hpp>

#include "hdc/names.hpp"

namespace hdxbar {

boost::json::value to_json(const TrainingRecord& record) {
  if (record.imported) return {{"imported", true}};
  boost::json::array curve;
  for (const EpochRecord& epoch : record.curve) {
    curve.push_back({{"distance", epoch.distance}, {"accuracy", epoch.accuracy}});
  }
  boost::json::array trees;
  for (const TreeRecord& tree : record.trees) {
    trees.push_back({{"nodes", tree.nodes},
                     {"proxies", tree.proxies},
                     {"accuracy", tree.accuracy},
                     {"comparisons", tree.comparisons}});
  }
  boost::json::object json{{"seed", record.seed},
                           {"samples", record.samples},
                           {"trainer", name_of(record.trainer, trainer_names)},
                           {"cascade", name_of(record.cascade, cascade_names)},
                           {"tuned", record.tuned}};
  if (record.bandwidth > 0) {
    json["bandwidth"] = record.bandwidth;
    json["scaling"] = name_of(record.scaling, scaling_names);
  }
  json["curve"] = std::move(curve);
  json["trees"] = std::move(trees);
  return json;
}

TrainingRecord record_from_json(const boost::json::value& json) {
  if (json.as_object().contains("imported")) return {.imported = true};
  TrainingRecord record{
      .seed = json.at("seed").to_number<std::uint64_t>(),
      .samples = json.at("samples").to_number<std::size_t>(),
      .trainer = value_named<Trainer>(json.at("trainer").as_string(), trainer_names),
      .cascade = value_named<CascadeKind>(json.at("cascade").as_string(), cascade_names),
      .tuned = json.at("tuned").as_bool()};
  if (json.as_object().contains("bandwidth")) {
    record.bandwidth = json.at("bandwidth").to_number<double>();
    record.scaling = value_named<Scaling>(json.at("scaling").as_string(), scaling_names);
  }
  for (const boost::json::value& epoch : json.at("curve").as_array()) {
    record.curve.push_back(
        {epoch.at("distance").to_number<double>(), epoch.at("accuracy").to_number<double>()});
  }
  for (const boost::json::value& tree : json.at("trees").as_array()) {
    record.trees.push_back(
        {tree.at("nodes").to_number<std::size_t>(), tree.at("proxies").to_number<std::size_t>(),
         tree.at("accuracy").to_number<double>(), tree.at("comparisons").to_number<double>()});
  }
  return record;
}

}  // namespace hdxbar
