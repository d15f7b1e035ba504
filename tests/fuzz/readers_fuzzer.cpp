// Feeds any bytes to the parsers. A crash, or an exception other than InputError, is a fault.
// docs/data.md says how to run it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/schema.hpp"
#include "workloads/spelling.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hdxbar;
  const std::string bytes(data, data + size);
  if (bytes.starts_with("MATLAB")) return 0;  // matio parses these.
  const Source source{size % 16 == 0 ? "input.choir_dat" : "input", bytes};
  const DataOptions options;
  try {
    Records train = read_source(source, {options}).records;
    unify_spellings(train, nullptr, Spelling::loose);
    const Schema schema = schema_for_test(train, {options});
    const Samples samples = encode_records(train, schema).samples;
    if (!std::ranges::all_of(samples.features.values(), [](float x) { return std::isfinite(x); })) {
      std::abort();
    }
    const Source half{source.name, bytes.substr(size / 2)};
    Records test = read_source(half, {options, &schema, LabelUse::optional}).records;
    encode_records(test, schema);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
