// Makes one class or category of words that differ only in how they were typed.
#pragma once

#include "hdc/samples.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Gives labels and categories that differ only in letter case, Unicode form or a final point one
/// spelling: that of `schema`, or else the commonest. Under Spelling::automatic, two spellings that
/// are both common stay apart, and training labels that leave this open are an InputError.
void unify_spellings(Records& records, const Schema* schema, Spelling rule);

}  // namespace hdxbar
