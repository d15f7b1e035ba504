// Feeds any bytes to the readers of samples. A crash, an exception other than InputError, or a
// feature that is not finite, is a fault.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "hdc/error.hpp"
#include "tests/fuzz/input_file.hpp"
#include "workloads/dataset.hpp"
#include "workloads/formats/signatures.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hdxbar;
  const std::string bytes(data, data + size);
  DataOptions options{.wants_signals = size % 2 == 0, .window = size % 7 == 0 ? 2U : 0U};
  // matio and HDF5 parse these, and faults within them would hide ours.
  const Source source{"input", bytes};
  if ((is_hdf5(bytes) || looks_like_matlab(source, {options})) &&
      std::getenv("HDXBAR_FUZZ_LIBRARIES") == nullptr) {
    return -1;
  }
  const std::string name = size % 16 == 0 ? "input.choir_dat" : "input";
  options.train = input_file(name, bytes);
  try {
    const Dataset dataset = load_dataset(options, 1);
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(dataset.train.features.values(), is_finite)) std::abort();
    load_samples(options.train, options, dataset.schema);
    load_samples(input_file(name, bytes.substr(size / 2)), options, dataset.schema);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
