#include "hdc/algebra/item_memory.hpp"

#include "hdc/error.hpp"

namespace hdxbar {

const Bsc& ItemMemory::item(std::string_view name) {
  if (const auto found = items_.find(name); found != items_.end()) return found->second;
  return items_.emplace(name, Bsc::random(dimensions_, random_.fork(name))).first->second;
}

void ItemMemory::store(std::string_view name, const Bsc& vector) {
  require_same_dimensions(vector.dimensions(), dimensions_);
  items_.insert_or_assign(std::string(name), vector);
}

ItemMemory::Match ItemMemory::clean_up(const Bsc& query) const {
  require(!items_.empty(), "an empty item memory has nothing to clean up to");
  Match best{.distance = 2};
  for (const auto& [name, vector] : items_) {
    if (const double distance = hamming_distance(query, vector); distance < best.distance) {
      best = {name, distance};
    }
  }
  return best;
}

}  // namespace hdxbar
