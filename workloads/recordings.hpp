// Batches of recordings: samples that are each a series of time steps in one or more channels.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "hdc/io/array.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Recordings, one after another. Their lengths may differ.
struct Recordings {
  std::size_t channels = 0;
  std::vector<double> values;          ///< Step by step, with NaN where one is missing.
  std::vector<std::size_t> starts{0};  ///< The first step of each, and then the number of all.

  std::size_t size() const { return starts.size() - 1; }
  /// Adds one, given channel by channel. An InputError names `place` unless its shape fits.
  void add(std::span<const std::vector<double>> series, const std::string& place);
};

/// Whether the model, or else the settings, call for time steps.
bool wants_signal(const Request& request);

/// Records without labels. Recordings of one channel and one length become rows of features, unless
/// wants_signal().
Records recording_records(Recordings recordings, const std::string& source, const Request& request);

/// The same from an array of three axes, whose first (or last) counts the recordings. The other two
/// are in the order of data.layout.
Records recording_records(const Array& array, const std::string& source, const Request& request,
                          bool samples_last = false);

/// The rows of `numbers` that the given recordings take up.
std::vector<std::size_t> steps_of(const Records& records, std::span<const std::size_t> recordings);

/// The steps in a sample of a model that is trained on the given recordings.
std::size_t sample_steps(const Records& records, std::span<const std::size_t> recordings,
                         const DataOptions& options);

/// Throws an InputError unless the recordings can become samples of `schema`, and notes how.
void check_recordings(Records& records, const Schema& schema, const DataOptions& options);

/// Samples from the given recordings, whose steps are the rows of `steps`: each one, resampled to
/// the schema's length, or with data.window, the windows within each. Those with no_label are left
/// out.
Samples recording_samples(const Samples& steps, const Records& records,
                          std::span<const std::size_t> recordings, const Schema& schema,
                          const DataOptions& options);

}  // namespace hdxbar
