// Decides which columns of a table are features, which is the label, and which are left out.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "workloads/records.hpp"
#include "workloads/table/grid.hpp"

namespace hdxbar {

struct Roles {
  std::vector<std::size_t> features;     ///< In the order of the request's schema, if it has one.
  std::vector<std::size_t> categorical;  ///< Features that are so whatever their cells hold.
  std::optional<std::size_t> label;
  std::optional<std::size_t> text;  ///< If there is one, it stands in place of all features.
  std::vector<std::string> notes;
};

/// Throws an InputError if the settings name no column, or the columns do not match the schema.
Roles assign_roles(const Grid& grid, const Request& request);

}  // namespace hdxbar
