// What a result says of learning and of factorizing, besides what every run does.
#pragma once

#include <string>

#include "sim/report/json.hpp"

namespace hdxbar {

/// Adds those fields to a result's JSON.
void add_task_fields(boost::json::object& whole, const Result& result);

/// The lines that stand for a factorizer's data and model.
std::string factorizer_text(const Result& result);

/// A paragraph on the stream or on the iterations; empty for a run that only classifies.
std::string task_text(const Result& result);

}  // namespace hdxbar
