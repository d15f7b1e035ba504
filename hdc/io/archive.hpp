// Compressed bytes and archives, in memory. Nothing here touches the disk.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/io/files.hpp"

namespace hdxbar {

struct Member {
  std::string name;
  std::string bytes;

  bool operator==(const Member&) const = default;
};

/// Undoes gzip, compress, bzip2, xz or zstd; other bytes come back as they are. Damage, or more
/// than `limit` bytes, is an InputError that names `name`.
std::string decompress(std::string bytes, std::string_view name,
                       std::size_t limit = most_unpacked_bytes);

/// Undoes a zlib stream, with the same checks.
std::string inflate_zlib(std::string_view bytes, std::string_view name);

/// Whether the bytes begin as a zip or an uncompressed tar does.
bool is_archive(std::string_view bytes);

/// The regular files of a zip or an uncompressed tar, in their stored order. A bad checksum, a
/// missing end, or more than `limit` bytes in all, is an InputError that names `name`.
std::vector<Member> read_archive(std::string_view bytes, std::string_view name,
                                 std::size_t limit = most_unpacked_bytes);

/// As above, but with no more than the first `head_bytes` of each file, and no check on those.
std::vector<Member> read_heads(std::string_view bytes, std::string_view name,
                               std::size_t head_bytes);

/// The last file of that name, checked as by read_archive(). No other is unpacked.
std::string read_member(std::string_view bytes, std::string_view name, std::string_view member);

/// An uncompressed zip, whose bytes depend on the members alone.
std::string zip_bytes(std::span<const Member> members);

}  // namespace hdxbar
