#include "models/cost/tally.hpp"

#include <algorithm>

namespace hdxbar {

Counts& Tally::operator[](std::string_view name) {
  const auto found = std::ranges::find(accounts_, name, &Account::first);
  return found == accounts_.end() ? accounts_.emplace_back(name, Counts()).second : found->second;
}

std::uint64_t Tally::operator()(std::string_view name, Item item) const {
  const auto found = std::ranges::find(accounts_, name, &Account::first);
  return found == accounts_.end() ? 0 : found->second[item];
}

void Tally::for_each(
    const std::function<void(const std::string&, Item, std::uint64_t)>& visit) const {
  for (std::size_t place = 0; place < accounts_.size(); ++place) {
    const auto& [name, counts] = accounts_[(place + shared_accounts) % accounts_.size()];
    for (std::size_t index = 0; index < item_names.size(); ++index) {
      const auto item = static_cast<Item>(index);
      if (counts[item] != 0) visit(name, item, counts[item]);
    }
  }
}

}  // namespace hdxbar
