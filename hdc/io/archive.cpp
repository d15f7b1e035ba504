#include "hdc/io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <clocale>
#include <memory>
#include <utility>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::size_t tar_block = 512;

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b\x08"); }
bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }
bool is_tar(std::string_view bytes) {
  return bytes.size() >= tar_block && bytes.substr(257, 5) == "ustar" &&
         bytes.substr(0, tar_block).contains('\0');
}

InputError damaged(std::string_view name, const char* detail) {
  return InputError(fmt::format("{} is cut short or damaged ({}); get a new copy", name,
                                detail == nullptr ? "it cannot be unpacked" : detail));
}

/// libarchive converts member names to the thread's locale, and loses those that do not fit it.
class Utf8Names {
 public:
  Utf8Names() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    earlier_ = uselocale(utf8);
  }
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(earlier_); }

 private:
  locale_t earlier_;
};

/// Runs `step`, libdeflate's function for gzip or for zlib, over one stream after another.
std::string inflate_all(decltype(&libdeflate_gzip_decompress_ex) step, std::string_view bytes,
                        std::size_t expected, std::string_view name, std::size_t limit) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::string plain(std::min(expected, limit), '\0');
  std::size_t size = 0;
  while (bytes.find_first_not_of('\0') != std::string_view::npos) {
    std::size_t taken = 0;
    std::size_t given = 0;
    const auto result = step(inflater.get(), bytes.data(), bytes.size(), plain.data() + size,
                             plain.size() - size, &taken, &given);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
      check_size(plain.size() + 1, name, limit);
      plain.resize(std::min(4 * plain.size() + 4096, limit));
    } else if (result == LIBDEFLATE_SUCCESS) {
      bytes.remove_prefix(taken);
      size += given;
    } else {
      throw damaged(name, "its checksum or length is wrong");
    }
  }
  plain.resize(size);
  return plain;
}

/// libarchive does not verify gzip's checksum; libdeflate does.
std::string gunzip(std::string_view bytes, std::string_view name, std::size_t limit) {
  if (bytes.size() < 18) throw damaged(name, "gzip's trailer is missing");
  // The trailer states the size, but in a file that was cut short it is noise.
  const std::size_t stated = boost::endian::load_little_u32(
      reinterpret_cast<const unsigned char*>(bytes.data() + bytes.size() - 4));
  if (stated > limit && stated / 1032 <= bytes.size()) {  // Deflate packs at most 1032 to 1.
    throw InputError(fmt::format(
        "{} is cut short or damaged, or holds more than the limit of {} MiB", name, limit >> 20));
  }
  return inflate_all(libdeflate_gzip_decompress_ex, bytes, std::min(stated, 16 * bytes.size()),
                     name, limit);
}

/// The current entry's bytes; `used` bytes of the limit are already spent.
std::string entry_bytes(archive* reader, std::string_view name, std::size_t used,
                        std::size_t limit) {
  std::string bytes;
  const void* block = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  for (int status = 0;
       (status = archive_read_data_block(reader, &block, &size, &offset)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK) throw damaged(name, archive_error_string(reader));
    if (size == 0) continue;
    check_size(used + offset + size, name, limit);
    bytes.resize(offset);
    bytes.append(static_cast<const char*>(block), size);
  }
  return bytes;
}

/// Calls `visit(reader, entry)` for each regular file.
template <class Visit>
void visit_files(std::string_view bytes, std::string_view name, const Visit& visit) {
  if (!is_archive(bytes)) throw InputError(fmt::format("{} is not a zip or tar archive", name));
  const Utf8Names locale;
  const Archive reader(archive_read_new(), archive_read_free);
  if (is_zip(bytes)) {
    // Unlike the streaming reader, this one needs the directory at the end, so it notices a cut.
    archive_read_support_format_zip_seekable(reader.get());
  } else {
    archive_read_support_format_tar(reader.get());
  }
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
    throw damaged(name, "its directory cannot be read");
  }
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK || archive_entry_pathname(entry) == nullptr) {
      throw damaged(name, archive_error_string(reader.get()));
    }
    if (archive_entry_filetype(entry) == AE_IFREG) visit(reader.get(), entry);
  }
  // A tar that is cut between two members lacks only its closing block of zeros.
  if (!is_zip(bytes) &&
      std::cmp_greater(archive_read_header_position(reader.get()) + tar_block, bytes.size())) {
    throw damaged(name, "its end is missing");
  }
}

}  // namespace

std::string decompress(std::string bytes, std::string_view name, std::size_t limit) {
  if (is_gzip(bytes)) return gunzip(bytes, name, limit);
  const Archive reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_compress(reader.get());
  archive_read_support_filter_xz(reader.get());
  archive_read_support_filter_zstd(reader.get());
  archive_read_support_format_empty(reader.get());
  archive_read_support_format_raw(reader.get());
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
    throw damaged(name, archive_error_string(reader.get()));
  }
  if (archive_filter_code(reader.get(), 0) == ARCHIVE_FILTER_NONE) return bytes;
  archive_entry* entry = nullptr;
  if (archive_read_next_header(reader.get(), &entry) != ARCHIVE_OK) {
    throw damaged(name, archive_error_string(reader.get()));
  }
  return entry_bytes(reader.get(), name, 0, limit);
}

std::string inflate_zlib(std::string_view bytes, std::string_view name) {
  return inflate_all(libdeflate_zlib_decompress_ex, bytes, 4 * bytes.size(), name,
                     most_unpacked_bytes);
}

bool is_archive(std::string_view bytes) { return is_zip(bytes) || is_tar(bytes); }

std::vector<Member> read_archive(std::string_view bytes, std::string_view name, std::size_t limit) {
  std::vector<Member> members;
  std::size_t used = 0;
  visit_files(bytes, name, [&](archive* reader, archive_entry* entry) {
    check_size(used + archive_entry_size(entry), name, limit);
    members.push_back({archive_entry_pathname(entry), entry_bytes(reader, name, used, limit)});
    used += members.back().bytes.size();
  });
  return members;
}

std::vector<Member> read_heads(std::string_view bytes, std::string_view name,
                               std::size_t head_bytes) {
  std::vector<Member> members;
  visit_files(bytes, name, [&](archive* reader, archive_entry* entry) {
    std::string head(head_bytes, '\0');
    const la_ssize_t size = head.empty() ? 0 : archive_read_data(reader, head.data(), head.size());
    members.push_back(
        {archive_entry_pathname(entry), head.substr(0, std::max<la_ssize_t>(size, 0))});
  });
  return members;
}

std::string read_member(std::string_view bytes, std::string_view name, std::string_view member) {
  std::string found;
  visit_files(bytes, name, [&](archive* reader, archive_entry* entry) {
    if (archive_entry_pathname(entry) != member) return;
    check_size(archive_entry_size(entry), name);
    found = entry_bytes(reader, name, 0, most_unpacked_bytes);
  });
  return found;
}

std::string zip_bytes(std::span<const Member> members) {
  std::string bytes;
  const auto append = [](archive*, void* target, const void* block, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  const Utf8Names locale;
  const Archive writer(archive_write_new(), archive_write_free);
  const auto check = [&](bool succeeded) {
    if (!succeeded) throw std::runtime_error("cannot make a zip archive");
  };
  check(archive_write_set_format_zip(writer.get()) == ARCHIVE_OK);
  check(archive_write_zip_set_compression_store(writer.get()) == ARCHIVE_OK);
  archive_write_set_bytes_per_block(writer.get(), 0);
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const Member& member : members) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), member.name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(member.bytes));
    check(archive_write_header(writer.get(), entry.get()) == ARCHIVE_OK);
    check(archive_write_data(writer.get(), member.bytes.data(), member.bytes.size()) ==
          std::ssize(member.bytes));
  }
  check(archive_write_close(writer.get()) == ARCHIVE_OK);
  return bytes;
}

}  // namespace hdxbar
