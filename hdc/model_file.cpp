#include "hdc/model_file.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <boost/json.hpp>
#include <cmath>
#include <set>

#include "hdc/error.hpp"
#include "hdc/exchange/arrays.hpp"
#include "hdc/exchange/schema_json.hpp"
#include "hdc/io/archive.hpp"
#include "hdc/io/npy.hpp"
#include "hdc/origins.hpp"

namespace hdxbar {
namespace {

constexpr std::string_view format_name = "hdxbar-model";
/// Version 2 added origins, ranks, stages and given vectors. A model without them is written as
/// version 1, which more programs read.
constexpr int newest_version = 2;
constexpr std::string_view manifest_name = "manifest.json";
constexpr std::string_view checksum_name = "checksum.txt";
constexpr std::string_view array_ending = ".npy";

std::vector<Member> members_of(const Model& model) {
  NamedArrays arrays = to_arrays(model.encoder, model.cascade);
  std::vector<double> origins = feature_origins(model.schema);
  const bool plain = origins.empty() && !arrays.contains("quantiles") &&
                     model.cascade.stages.empty() && kind_of(model.encoder) != EncoderKind::given;
  const int format_version = plain ? 1 : 2;
  if (!origins.empty()) {
    // An encoder of signals keeps its figures for one time step.
    if (model.encoder.shape().input == SampleKind::signal) {
      origins.resize(origins.size() / model.schema.window);
    }
    arrays["origin"] = {{origins.size()}, origins};
  }
  std::vector<Member> members(1);
  boost::json::array names;
  for (const auto& [name, array] : arrays) {
    members.push_back({name + std::string(array_ending), npy_bytes(array)});
    names.emplace_back(name);
  }
  members[0] = {std::string(manifest_name),
                boost::json::serialize(boost::json::value{{"format", format_name},
                                                          {"version", format_version},
                                                          {"arrays", std::move(names)},
                                                          {"schema", schema_to_json(model.schema)},
                                                          {"training", to_json(model.record)}})};
  return members;
}

/// A zip's own checksums catch damage, but not a member that was edited and packed again.
std::string checksum_of(std::span<const Member> members) {
  std::string lines;
  for (const auto& [name, bytes] : members) {
    if (name == checksum_name) continue;
    lines += fmt::format("{:08x} {}\n", libdeflate_crc32(0, bytes.data(), bytes.size()), name);
  }
  return lines;
}

const std::string* find_member(const std::vector<Member>& members, std::string_view name) {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &found->bytes;
}

boost::json::value parse_manifest(std::string_view text) {
  // Class names are the user's own bytes.
  boost::json::value manifest = boost::json::parse(text, {}, {.allow_invalid_utf8 = true});
  require(manifest.at("format").as_string() == format_name, "it is not an hdxbar model");
  const auto version = manifest.at("version").to_number<int>();
  require(version >= 1 && version <= newest_version,
          fmt::format("its format has version {}, and this program reads versions 1 to {}", version,
                      newest_version));
  return manifest;
}

void check_schema(const Model& model) {
  const Schema& schema = model.schema;
  const EncoderShape shape = model.encoder.shape();
  resolve_encoder(shape.kind, schema.kind);
  require(std::set(schema.classes.begin(), schema.classes.end()).size() == schema.classes.size(),
          "two classes have the same name");
  for (const Branch& branch : model.cascade.branches) {
    require(!branch.is_class || branch.index < schema.classes.size(),
            "a branch leads to a class that has no name");
  }
  require(schema.window >= 1 && schema.stride >= 1, "a window or a stride is 0");
  if (shape.input == SampleKind::text) return;
  std::size_t channels = 0;
  for (const Column& column : schema.columns) {
    require(std::isfinite(column.fill), "a column's fill is not a finite number");
    channels += std::max<std::size_t>(column.categories.size(), 1);
  }
  check_width(model.encoder, channels * schema.window);
  require(shape.input != SampleKind::signal || channels == shape.width,
          "the schema and the encoder differ in their channels");
}

/// Gives each column of `schema` the origin that `plain`, the schema of the arrays, has for its
/// feature.
void adopt_origins(Schema& schema, const std::vector<Column>& plain) {
  std::size_t feature = 0;
  for (Column& column : schema.columns) {
    if (column.categories.empty() && feature < plain.size()) column.origin = plain[feature].origin;
    feature += std::max<std::size_t>(column.categories.size(), 1);
  }
  std::vector<double> origins = feature_origins(schema);
  origins.resize(plain.size());
  require(std::ranges::equal(origins, plain, {}, {}, &Column::origin),
          "array 'origin' must be 0 for a category, and the same in each time step");
}

Model model_of(const std::vector<Member>& members) {
  NamedArrays arrays;
  const std::string* text = find_member(members, manifest_name);
  const boost::json::value manifest = text == nullptr ? nullptr : parse_manifest(*text);
  for (const auto& [file, bytes] : members) {
    if (!file.ends_with(array_ending)) continue;
    const std::string name = file.substr(0, file.size() - array_ending.size());
    // A folder may still hold arrays of an earlier export.
    if (text == nullptr ||
        std::ranges::count(manifest.at("arrays").as_array(), boost::json::value(name)) > 0) {
      arrays[name] = parse_npy(bytes, file);
    }
  }
  Model model = from_arrays(arrays);
  const std::vector<Column> plain = model.schema.columns;
  if (text != nullptr) {
    model.schema = schema_from_json(manifest.at("schema"));
    model.record = record_from_json(manifest.at("training"));
  }
  check_schema(model);
  adopt_origins(model.schema, plain);
  return model;
}

/// Any fault in the members becomes an InputError that names the file.
Model read_model(const std::vector<Member>& members, const std::filesystem::path& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{} is not a usable model: {}", path.string(), cause));
  };
  try {
    return model_of(members);
  } catch (const InputError& error) {
    throw refusal(error.what());
  } catch (const std::logic_error&) {  // What Boost.JSON throws for a missing key or a wrong type.
    throw refusal("its manifest lacks a field, or has one of the wrong type");
  } catch (const boost::system::system_error& error) {
    // From Boost 1.83 on, those faults come as this too.
    if (error.code() != boost::json::condition::parse_error) {
      throw refusal("its manifest lacks a field, or has one of the wrong type");
    }
    throw refusal(fmt::format("its manifest cannot be read ({})", error.code().message()));
  }
}

std::vector<Member> read_zip(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  require(is_archive(bytes), fmt::format("{} is not a model: a .npz file would do", path.string()));
  return read_archive(bytes, path.string());
}

/// The files in `folder` that its manifest, if that is ours, lists as those of an export.
std::set<std::string> exported_files(const std::filesystem::path& folder) {
  const std::filesystem::path manifest = folder / manifest_name;
  const std::string start = fmt::format(R"({{"format":"{}",)", format_name);
  if (!read_start(manifest).starts_with(start)) return {};
  std::set<std::string> names{std::string(manifest_name)};
  try {
    const boost::json::array arrays = parse_manifest(read_file(manifest)).at("arrays").as_array();
    for (const std::filesystem::path& file : imported_files(folder)) {
      if (std::ranges::count(arrays, file.stem().c_str()) > 0) names.insert(file.filename());
    }
  } catch (const std::exception&) {
    return {};
  }
  return names;
}

}  // namespace

void save_model(const Model& model, const std::filesystem::path& path) {
  std::vector<Member> members = members_of(model);
  members.push_back({std::string(checksum_name), checksum_of(members)});
  const std::string bytes = zip_bytes(members);
  check_size(bytes.size(), path.string());  // What could not be loaded is not saved.
  write_file(path, bytes);
}

Model load_model(const std::filesystem::path& path) {
  const std::vector<Member> members = read_zip(path);
  require(find_member(members, manifest_name) != nullptr,
          fmt::format("{} has no {}; 'hdxbar import' makes a model of plain arrays", path.string(),
                      manifest_name));
  Model model = read_model(members, path);
  const std::string* checksum = find_member(members, checksum_name);
  require(checksum != nullptr && *checksum == checksum_of(members),
          fmt::format("{} was altered after it was saved; 'hdxbar import' takes an edited model",
                      path.string()));
  return model;
}

void export_arrays(const Model& model, const std::filesystem::path& folder,
                   std::span<const InputFile> inputs) {
  const std::set<std::string> earlier = exported_files(resolved_path(folder));
  std::set<std::string> stale = earlier;
  const std::vector<Member> files = members_of(model);
  for (const Member& file : files) {
    check_output(folder / file.name, inputs,
                 [&](std::string_view /*start*/) { return earlier.contains(file.name); });
    stale.erase(file.name);
  }
  for (const std::string& name : stale) check_output(folder / name, inputs);
  write_files(folder, files);
  for (const std::string& name : stale) remove(resolved_path(folder) / name);
}

std::vector<std::filesystem::path> imported_files(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == array_ending || file.filename() == manifest_name) files.push_back(file);
  }
  return files;
}

Model import_arrays(const std::filesystem::path& path) {
  std::vector<Member> members;
  if (std::filesystem::is_directory(path)) {
    for (const std::filesystem::path& file : imported_files(path)) {
      members.push_back({file.filename(), read_file(file)});
    }
  } else {
    members = read_zip(path);
  }
  Model model = read_model(members, path);
  model.record = {.imported = true};  // The arrays may no longer be those that were trained.
  return model;
}

}  // namespace hdxbar
