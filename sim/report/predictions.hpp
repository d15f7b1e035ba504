// The labels that a saved model gives new samples, as CSV and as JSON.
#pragma once

#include <string>

#include "sim/report/json.hpp"
#include "sim/study/predict.hpp"

namespace hdxbar {

std::string csv_text(const Predictions& result);
boost::json::value to_json(const Predictions& result);

/// The notes and the accuracy, for which the CSV has no place.
std::string remarks_text(const Predictions& result);

}  // namespace hdxbar
