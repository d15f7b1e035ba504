// Saves what the readers make of a file, so that compare_readers.py can check it.
//
//   hdxbar_dump FILE OUT.npz LABEL FEATURES
//
// An empty LABEL or FEATURES is found unaided. A LABEL of - reads none.
#include <exception>
#include <iostream>

#include "hdc/io/npy.hpp"
#include "workloads/formats/formats.hpp"

int main(int argc, char** argv) try {
  using namespace hdxbar;
  if (argc != 5) return 2;
  const bool labelled = argv[3] != std::string_view("-");
  const DataOptions options{.label = labelled ? argv[3] : "", .features = argv[4]};
  const Records records =
      read_source(open_source(argv[1]),
                  {options, nullptr, labelled ? LabelUse::required : LabelUse::elsewhere})
          .records;
  const std::span<const float> numbers = records.numbers.values();
  NamedArrays arrays{{"numbers",
                      {{records.numbers.rows(), records.numbers.columns()},
                       std::vector(numbers.begin(), numbers.end())}},
                     {"origins", vector_array(records.origins)},
                     {"starts", vector_array(records.starts)},
                     {"names", vector_array(records.names)},
                     {"texts", vector_array(records.texts)},
                     {"labels", vector_array(records.labels)}};
  for (const auto& [column, words] : records.words) {
    arrays["words" + std::to_string(column)] = vector_array(words);
  }
  write_file(argv[2], npz_bytes(arrays));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
