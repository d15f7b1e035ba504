// The subject of a factorizer: a codebook, products to take apart, and the software's answers.
#pragma once

#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

struct FactorizerTask {
  BitMatrix codebook;
  FactorizerOptions network;  ///< Settled.
  Histogram iterations;       ///< Of the software.
};

/// Throws an InputError if the settings will not do for a factorizer, or need too much memory.
void check_factorizer(const Settings& settings);

Subject factorizer_subject(const Settings& settings, const Progress& progress);

/// Completes what describe_subject() says of such a subject.
void describe_factorizer(const Subject& subject, Result& result);

}  // namespace hdxbar
