// Whole files, read and written in one call.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace hdxbar {

/// The most that one file, or all members of one archive, may hold once unpacked.
inline constexpr std::size_t most_unpacked_bytes = std::size_t{2} << 30;

/// Throws an InputError that names the file if `size` is above `limit`.
void check_size(std::size_t size, std::string_view name, std::size_t limit = most_unpacked_bytes);

/// Throws an InputError if the file cannot be read. A pipe will do.
std::string read_file(const std::filesystem::path& path);

/// The absolute path, without links and dots, that `path` has or will have once its folders exist.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// Throws an InputError if write_file() could not even begin, so that a long job need not be lost.
void check_writable(const std::filesystem::path& path);

/// Leaves the file whole or as it was, whatever happens, and makes its folder if need be. A path
/// that cannot be written is an InputError; a write that fails part-way is a std::system_error.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The two steps of write_file(). A draft that is never committed leaves nothing behind.
class Draft {
 public:
  Draft(std::filesystem::path path, std::string_view bytes);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void commit();

 private:
  void discard();

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< Empty for a device or a pipe, which is written at once.
  std::filesystem::path hidden_;  ///< The name that the draft has just before it takes its place.
  int descriptor_ = -1;
  bool named_ = false;
};

}  // namespace hdxbar
