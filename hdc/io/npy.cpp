// The format is specified in the documentation of numpy.lib.format.
#include "hdc/io/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>

#include "hdc/error.hpp"
#include "hdc/range.hpp"

namespace hdxbar {
namespace {

using boost::locale::conv::utf_to_utf;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::string_view ending = ".npy";
constexpr std::size_t most_axes = 64;

InputError bad_header(std::string_view name) {
  return InputError(fmt::format("{} is not a whole NumPy array: its header is damaged", name));
}

/// What follows `key` in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key, std::string_view name) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw bad_header(name);
  return header.substr(start);
}

std::vector<std::size_t> parse_shape(std::string_view text, std::string_view name) {
  if (!text.starts_with('(')) throw bad_header(name);
  std::vector<std::size_t> shape;
  for (text.remove_prefix(1);;) {
    // Python 2 wrote an L after a long integer.
    text.remove_prefix(std::min(text.find_first_not_of(", L"), text.size()));
    if (text.starts_with(')')) return shape;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
    if (error != std::errc() || shape.size() > most_axes) throw bad_header(name);
    text.remove_prefix(end - text.begin());
  }
}

/// Strings of `type.bytes` bytes each, padded with zeros: UTF-32 for kind 'U', bytes for 'S'.
std::vector<std::string> decode_strings(std::string_view bytes, NumberType type) {
  std::vector<std::string> strings;
  for (; !bytes.empty(); bytes.remove_prefix(type.bytes)) {
    std::string text(bytes.substr(0, type.bytes));
    if (type.kind == 'U') {
      const auto points =
          std::get<std::vector<std::uint32_t>>(*decode_numbers(text, {'u', 4, type.big_endian}));
      text = utf_to_utf<char>(std::u32string(points.begin(), points.end()));
    }
    strings.push_back(text.substr(0, text.find_last_not_of('\0') + 1));
  }
  return strings;
}

struct NpyLayout {
  std::vector<std::size_t> shape;
  NumberType type;
  bool column_major = false;
  std::string_view values;
};

NpyLayout parse_header(std::string_view bytes, std::string_view name) {
  if (!is_npy(bytes) || bytes.size() < 12 || bytes[6] < 1 || bytes[6] > 3) throw bad_header(name);
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  const Array stated{{}, *decode_numbers(bytes.substr(8, length_bytes), {'u', length_bytes})};
  const auto length = static_cast<std::size_t>(stated.number(0));
  bytes.remove_prefix(8 + length_bytes);
  if (length > bytes.size()) throw bad_header(name);
  const std::string_view header = bytes.substr(0, length);
  bytes.remove_prefix(length);

  const std::string_view described = value_of(header, "descr", name);  // Such as '<f4'.
  if (described.size() < 5) throw bad_header(name);
  const auto unsupported = [&] {
    return InputError(fmt::format(
        "{} holds {}; save plain numbers or strings, as array.astype(float) or astype(str) gives",
        name, described[2] == 'O' ? "pickled objects" : "a type of value that cannot be read"));
  };
  std::uint32_t count = 0;
  std::from_chars(described.begin() + 3, described.end(), count);
  if (count == 0 || described[0] == '[') throw unsupported();
  const char kind = described[2] == 'b' ? 'u' : described[2];
  const NumberType type{kind, std::size_t{count} * (kind == 'U' ? 4 : 1), described[1] == '>'};
  if (kind != 'U' && kind != 'S' && !decode_numbers("", type)) throw unsupported();

  const std::string_view fortran = value_of(header, "fortran_order", name);
  if (!fortran.starts_with("True") && !fortran.starts_with("False")) throw bad_header(name);
  return {parse_shape(value_of(header, "shape", name), name), type, fortran[0] == 'T', bytes};
}

/// An array's type in NumPy's notation, and its bytes.
struct Encoded {
  std::string type;
  std::string bytes;
};

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

template <class T>
Encoded encode(const std::vector<T>& values) {
  const char integer = std::is_signed_v<T> ? 'i' : 'u';
  const auto* const raw = reinterpret_cast<const char*>(values.data());
  return {fmt::format("{}{}{}", sizeof(T) == 1 ? '|' : native_order,
                      std::is_integral_v<T> ? integer : 'f', sizeof(T)),
          {raw, raw + values.size() * sizeof(T)}};
}

Encoded encode(const std::vector<std::string>& strings) {
  std::size_t width = 1;
  for (const auto& text : strings) width = std::max(width, utf_to_utf<char32_t>(text).size());
  std::vector<std::uint32_t> points(strings.size() * width);
  for (std::size_t i = 0; i < strings.size(); ++i) {
    std::ranges::copy(utf_to_utf<char32_t>(strings[i]), &points[i * width]);
  }
  return {fmt::format("{}U{}", native_order, width), encode(points).bytes};
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

Array parse_npy(std::string_view bytes, std::string_view name) {
  auto [shape, type, column_major, stored] = parse_header(bytes, name);
  check_array_bytes(shape, type.bytes, stored.size(), name);
  Array::Values values = type.kind == 'U' || type.kind == 'S' ? decode_strings(stored, type)
                                                              : *decode_numbers(stored, type);
  if (column_major) return from_column_major(std::move(shape), std::move(values));
  return {std::move(shape), std::move(values)};
}

std::vector<std::size_t> npy_shape(std::string_view bytes, std::string_view name) {
  return parse_header(bytes, name).shape;
}

std::string npy_bytes(const Array& array) {
  const Encoded encoded = std::visit([](const auto& held) { return encode(held); }, array.values);
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", encoded.type,
                  fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  const std::size_t lead = magic.size() + 4;
  header.resize(round_up(lead + header.size() + 1, 64) - lead, ' ');
  header.back() = '\n';
  const std::string version_and_length{1, 0, static_cast<char>(header.size() % 256),
                                       static_cast<char>(header.size() / 256)};
  return std::string(magic) + version_and_length + header + encoded.bytes;
}

NamedArrays parse_npz(std::string_view bytes, std::string_view name) {
  return parse_npz(read_archive(bytes, name), name);
}

NamedArrays parse_npz(std::span<const Member> members, std::string_view name) {
  NamedArrays arrays;
  for (const Member& member : members) {
    if (!member.name.ends_with(ending)) continue;
    arrays[member.name.substr(0, member.name.size() - ending.size())] =
        parse_npy(member.bytes, fmt::format("{} in {}", member.name, name));
  }
  return arrays;
}

std::string npz_bytes(const NamedArrays& arrays) {
  std::vector<Member> members;
  for (const auto& [name, array] : arrays) {
    members.push_back({name + std::string(ending), npy_bytes(array)});
  }
  return zip_bytes(members);
}

}  // namespace hdxbar
