// Digests that tell whether two runs would give the same result.
#pragma once

#include <string>
#include <string_view>

#include "sim/settings/settings.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar::sweep {

/// Of the C++ sources that this program was built from, so an edited model is another version.
std::string_view source_digest();

std::string text_digest(std::string_view text);

/// Of the samples as they were read, and of the saved model if there is one.
std::string content_digest(const Settings& settings, const Dataset& data);

std::string samples_digest(const Samples& samples);

/// Of the program, the content, and every setting that can change a result. Paths cannot: it is
/// their content that counts.
std::string run_digest(Settings settings, std::string_view content);

/// Settings for which this is equal read the same Inputs.
std::string inputs_key(Settings settings);

}  // namespace hdxbar::sweep
