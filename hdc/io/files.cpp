#include "hdc/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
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

void write_all(int descriptor, std::string_view bytes, const fs::path& shown) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    check_written(count >= 0 || errno == EINTR, shown);
    if (count > 0) bytes.remove_prefix(count);
  }
}

/// The path itself, or else the nearest one above it that exists.
fs::path nearest_existing(fs::path path) {
  std::error_code ignored;
  while (!fs::exists(path, ignored) && path.has_relative_path()) path = path.parent_path();
  return path;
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

fs::path resolved_path(const fs::path& path) {
  // Step by step, because a link can follow `new/..`, where the folder `new` does not exist yet.
  std::error_code error;
  fs::path resolved;
  for (const fs::path& part : fs::absolute(path, error)) {
    resolved = (resolved / part).lexically_normal();
    if (fs::path real = fs::canonical(resolved, error); !error) resolved = std::move(real);
  }
  return resolved;
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  const fs::path wanted = resolved_path(path);
  require(wanted.has_filename() || fs::exists(wanted, ignored),
          fmt::format("cannot write '{}': it is not the name of a file", path.string()));
  const fs::path existing = nearest_existing(wanted);
  const bool is_folder = fs::is_directory(existing, ignored);
  if (is_folder == (existing == wanted)) {
    throw InputError(fmt::format("cannot write {}: {} is {}a folder", path.string(),
                                 existing.string(), is_folder ? "" : "not "));
  }
  const auto check_permission = [&](const fs::path& place) {
    require(access(place.c_str(), W_OK) == 0,
            fmt::format("cannot write {}: no permission for {}", path.string(), place.string()));
  };
  check_permission(existing);
  if (fs::is_regular_file(existing, ignored)) check_permission(existing.parent_path());
}

void write_file(const fs::path& path, std::string_view bytes) { Draft(path, bytes).commit(); }

Draft::Draft(fs::path path, std::string_view bytes) : path_(std::move(path)) {
  constexpr int flags = O_WRONLY | O_CLOEXEC;
  constexpr mode_t mode = 0666;
  std::error_code ignored;  // Opening the file reports what is wrong with the path.
  const fs::path target = resolved_path(path_);
  const fs::file_status status = fs::status(target, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    descriptor_ = open(target.c_str(), flags);  // A device or a pipe must not be replaced.
  } else {
    const fs::path folder = nearest_existing(target.parent_path());
    target_ = target;
    hidden_ = folder / fmt::format(".hdxbar-{}-{}", getpid(), std::random_device()());
    // A file without a name vanishes even if the program is killed. NFS does not have them.
    descriptor_ = open(folder.c_str(), flags | O_TMPFILE, mode);
    named_ = descriptor_ < 0;
    if (named_) descriptor_ = open(hidden_.c_str(), flags | O_CREAT | O_EXCL, mode);
  }
  if (descriptor_ < 0) throw cannot("write", path_);
  try {
    write_all(descriptor_, bytes, path_);
    if (target_.empty()) return;
    check_written(fsync(descriptor_) == 0, path_);
    if (fs::exists(status)) fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
  } catch (...) {
    discard();
    throw;
  }
}

Draft::~Draft() { discard(); }

void Draft::discard() {
  close(descriptor_);
  if (named_) unlink(hidden_.c_str());
}

void Draft::commit() {
  if (target_.empty()) return;
  std::error_code ignored;  // Renaming reports it.
  fs::create_directories(target_.parent_path(), ignored);
  const std::string open_file = fmt::format("/proc/self/fd/{}", descriptor_);
  named_ = named_ ||
           linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  check_written(named_ && std::rename(hidden_.c_str(), target_.c_str()) == 0, path_);
  named_ = false;
}

}  // namespace hdxbar
