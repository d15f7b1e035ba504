// Feeds any bytes to the reader of model files, and asks a model that it accepts for an answer. A
// crash, or an exception other than InputError, is a fault.
//
// Checksums would stop almost every change, so the input is the members, each as a line with its
// name, its bytes, and a mark. They are packed here and imported, which needs no checksum of ours.
#include <cstdint>

#include "hdc/error.hpp"
#include "hdc/io/archive.hpp"
#include "hdc/model_file.hpp"
#include "tests/fuzz/input_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hdxbar;
  constexpr std::string_view mark = "<end>";
  std::vector<Member> members;
  for (std::string_view rest(reinterpret_cast<const char*>(data), size); !rest.empty();) {
    const std::string_view member = rest.substr(0, rest.find(mark));
    const std::size_t name = member.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.");
    if (name > 0 && name < 100 && name < member.size()) {
      members.push_back(
          {std::string(member.substr(0, name)), std::string(member.substr(name + 1))});
    }
    rest.remove_prefix(std::min(member.size() + mark.size(), rest.size()));
  }
  try {
    const Model model = import_arrays(input_file("input.npz", zip_bytes(members)));
    const EncoderShape shape = model.encoder.shape();
    Samples query;
    if (shape.input == SampleKind::text) {
      query.texts = {"a text"};
    } else {
      query.features = {1, shape.width * std::max<std::size_t>(shape.least_steps, 1)};
    }
    if (model.schema.classes.at(predict(model, query).labels.at(0)).empty()) return 0;
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
