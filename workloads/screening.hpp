// Looks over a user's features for what would mislead: wild values, and labels in disguise.
#pragma once

#include "workloads/records.hpp"

namespace hdxbar {

/// Sets the fences of `records`, and names the rows with wild values in a note.
void mark_wild_values(Records& records);

/// Notes the features that look like a second target: those of a few words or whole numbers which
/// nearly settle the label, or which the label nearly settles.
void note_likely_leaks(Records& records);

}  // namespace hdxbar
