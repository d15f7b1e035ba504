// Makes one class or category of words that differ only in how they were typed.
#pragma once

#include "hdc/samples.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Gives labels and categories that differ only in letter case, Unicode form or a final point one
/// spelling: that of `schema`, or else the commonest. Words of one or two characters, such as a and
/// A, often differ on purpose, so under Spelling::automatic those are an InputError.
void unify_spellings(Records& records, const Schema* schema, Spelling rule);

}  // namespace hdxbar
