// A schema as the JSON of a model's manifest.
#pragma once

#include "hdc/record.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

boost::json::value schema_to_json(const Schema& schema);
/// Throws if `json` is not what schema_to_json() gives.
Schema schema_from_json(const boost::json::value& json);

}  // namespace hdxbar
