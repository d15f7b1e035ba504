// What a result records of its data and its program, so that a repeat can tell if they changed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/settings/settings.hpp"

namespace hdxbar {

/// The commit that the program was built from, with "-dirty" after it if files had been edited.
/// Empty if it was not built in a Git checkout.
std::string_view source_commit();

/// An entry of run.data_digest: a digest of how the settings read and split the samples, and
/// `digest`, that of the samples.
std::string data_record(const Settings& settings, std::string_view digest);

/// A note, unless run.data_digest is empty or knows the samples that have this digest.
std::optional<std::string> changed_data_note(const Settings& settings, std::string_view digest);

}  // namespace hdxbar
