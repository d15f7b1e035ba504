// The digital chip beside which a result sets its own.
#pragma once

#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

/// The subject's queries on the design `digital`, without faults or hardening. The subject keeps
/// the result for the settings that differ only in what cannot reach that chip.
DigitalTwin digital_twin(const Subject& subject, const Settings& settings,
                         const Progress& progress = no_progress);

}  // namespace hdxbar
