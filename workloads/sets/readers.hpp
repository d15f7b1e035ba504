// How each named set is put together from its files.
#pragma once

#include <cstdint>

#include "workloads/records.hpp"
#include "workloads/sets/set_files.hpp"

namespace hdxbar {

using SetReader = Contents(const SetFiles& files, const Request& request, std::uint64_t seed);

SetReader read_letter, read_plant, read_isolet, read_languages, read_news, read_emg, read_mnist_mix,
    read_fashion_mnist, read_choir_pair, make_synthetic;

}  // namespace hdxbar
