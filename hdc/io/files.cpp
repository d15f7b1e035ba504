#include "hdc/io/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

InputError cannot(std::string_view verb, const fs::path& path) {
  const std::string reason = std::generic_category().message(errno);
  return InputError(fmt::format("cannot {} {}: {}", verb, path.string(), reason));
}

void check_written(bool succeeded, const fs::path& path) {
  if (succeeded) return;
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
}

File write_to(const fs::path& target, std::string_view bytes, const fs::path& shown) {
  File file(std::fopen(target.c_str(), "wb"));
  if (!file) throw cannot("write", shown);
  check_written(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file.get()) == 1,
                shown);
  check_written(std::fflush(file.get()) == 0, shown);
  return file;
}

}  // namespace

void check_size(std::size_t size, std::string_view name, std::size_t limit) {
  if (size <= limit) return;
  throw InputError(
      fmt::format("{} holds more than the limit of {} MiB; use a part of it", name, limit >> 20));
}

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw cannot("read", path);
  std::string bytes;
  if (fs::is_regular_file(path)) {
    check_size(fs::file_size(path), path.string());
    bytes.reserve(fs::file_size(path));
  }
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw cannot("read", path);
    check_size(bytes.size() + count, path.string());
    bytes.append(block.data(), count);
  }
  return bytes;
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  const fs::path wanted = fs::absolute(path, ignored);
  fs::path existing = wanted;
  while (!fs::exists(existing, ignored) && existing.has_relative_path())
    existing = existing.parent_path();
  const bool is_folder = fs::is_directory(existing, ignored);
  if (is_folder == (existing == wanted)) {
    throw InputError(fmt::format("cannot write {}: {} is {}a folder", path.string(),
                                 existing.string(), is_folder ? "" : "not "));
  }
  if (access(existing.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("cannot write {}: no permission for {}", path.string(), existing.string()));
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // Opening the file reports what is wrong with the path.
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    write_to(path, bytes, path);  // A device or a pipe must not be replaced.
    return;
  }
  const fs::path target = fs::exists(status) ? fs::canonical(path) : path;
  fs::create_directories(target.parent_path(), ignored);

  static std::atomic<unsigned> serial;
  const fs::path draft = target.parent_path() / fmt::format(".hdxbar-{}-{}", getpid(), serial++);
  try {
    const File file = write_to(draft, bytes, path);
    check_written(fsync(fileno(file.get())) == 0, path);
    if (fs::exists(status)) fs::permissions(draft, status.permissions(), ignored);
    check_written(std::rename(draft.c_str(), target.c_str()) == 0, path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace hdxbar
