// What a user can say about the data. sim/settings/data_settings.cpp describes each field.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace hdxbar {

enum class Separator { automatic, tab, semicolon, bar, comma, space };
enum class DecimalMark { automatic, point, comma };
enum class Header { automatic, yes, no };

/// The form of delimited text. What is left automatic is found from the file.
struct TableOptions {
  Separator separator = Separator::automatic;
  DecimalMark decimal = DecimalMark::automatic;
  Header header = Header::automatic;
  std::size_t skip = 0;  ///< Lines to pass over at the top.
};

enum class SplitRule { automatic, random, ordered };
enum class Layout { automatic, steps_first, channels_first };
enum class UnknownLabels { refuse, drop };
enum class Spelling { automatic, exact, loose };

struct SyntheticOptions {
  std::size_t classes = 1000;
  std::size_t features = 64;
  std::size_t samples_per_class = 25;
  double noise = 1;
};

struct HeldData;

struct DataOptions {
  std::string set = "letter";  ///< A named set, which is used unless `train` names a file.
  std::string train;
  /// Samples that a caller holds. They are used while `train` is in_memory_name.
  std::shared_ptr<const HeldData> at_hand;
  std::string test;
  std::string train_labels;
  std::string test_labels;
  std::string format = "auto";

  std::string label;
  std::string features;
  std::string text;
  bool wants_texts = false;    ///< The encoder takes nothing else.
  bool wants_signals = false;  ///< Likewise.
  std::string ignore;
  std::string categorical;
  TableOptions table;
  Spelling spelling = Spelling::automatic;
  UnknownLabels unknown_labels = UnknownLabels::refuse;

  SplitRule split = SplitRule::automatic;
  double test_share = 0.2;
  std::size_t window = 0;  ///< Above 0, rows are time steps and samples are windows of them.
  std::size_t stride = 1;
  std::size_t steps = 0;  ///< Above 0, each recording is resampled to so many.
  Layout layout = Layout::automatic;

  bool afrikaans = false;
  SyntheticOptions synthetic;
};

inline constexpr const char* in_memory_name = "(in memory)";

inline bool is_in_memory(const DataOptions& options) {
  return options.at_hand && options.train == in_memory_name;
}

}  // namespace hdxbar
