// The memory that training takes, and the refusal of a job that cannot fit. sim/study/memory.hpp
// adds the chips' share. The figures are those of the large arrays, checked against measured peaks.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "hdc/options.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

/// Something that a job holds in memory.
struct MemoryPart {
  double bytes = 0;
  std::string name;
  std::string remedy;  ///< What a user can do to make it smaller.
};

/// The sizes of a task that decide its memory. They are real numbers so that no product overflows.
struct TaskSize {
  EncoderKind encoder = EncoderKind::cosine;
  double dimensions = 0;
  double query_bits = 1;
  double samples = 0;  ///< That are encoded for training.
  double classes = 0;
  double items = 0;    ///< Rows of the base or of the item memory.
  double vectors = 0;  ///< That the cascade stores.
};

/// For `samples` rows of `features` numbers each, which need not exist yet.
TaskSize task_size(std::size_t samples, std::size_t features, std::size_t classes,
                   const ModelOptions& options);
TaskSize task_size(const Schema& schema, const Samples& train, const ModelOptions& options);

/// The pieces that long texts may be cut into, so that they take about 256 MiB once encoded.
std::size_t most_pieces(std::size_t dimensions);

double bytes_of(const Samples& samples);
/// Of one encoded sample.
double query_bytes(const TaskSize& task);

MemoryPart model_memory(const TaskSize& task);
/// At the peak of train_model(), without the samples that it is given.
std::vector<MemoryPart> training_memory(const TaskSize& task, const ModelOptions& options);

/// With the program's own code and stacks.
double total_bytes(std::span<const MemoryPart> parts);

/// The least that the machine, the process's control groups and its limits allow.
double allowed_bytes();

/// Throws an InputError that names the largest part, if all together are more than is allowed.
void require_memory(std::span<const MemoryPart> parts);

}  // namespace hdxbar
