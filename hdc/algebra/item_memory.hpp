// Named random hypervectors, and the clean-up of a noisy one.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "hdc/algebra/bsc.hpp"

namespace hdxbar {

/// For MAP hypervectors, convert with to_map() and to_bsc().
class ItemMemory {
 public:
  struct Match {
    std::string name;
    double distance = 0;  ///< Hamming. An unrelated vector is at about 0.5.
  };

  ItemMemory(std::size_t dimensions, const RandomStream& random)
      : dimensions_(dimensions), random_(random) {}

  /// Draws the item when it is first asked for. It depends on the stream and the name alone.
  const Bsc& item(std::string_view name);

  /// Keeps a vector that was made from others under a name of its own.
  void store(std::string_view name, const Bsc& vector);

  /// The nearest item; among equals, the first by name. Throws an InputError if there is none.
  Match clean_up(const Bsc& query) const;

  std::size_t size() const { return items_.size(); }

 private:
  std::size_t dimensions_;
  RandomStream random_;
  std::map<std::string, Bsc, std::less<>> items_;
};

}  // namespace hdxbar
