#include "workloads/sets/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <exception>
#include <memory>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

struct Transfer {
  CURL* handle;
  const std::string& url;
  const Progress& progress;
  std::string bytes;
  std::exception_ptr fault;  ///< An exception must not pass through libcurl.
};

std::size_t receive(char* block, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    check_size(transfer.bytes.size() + size, transfer.url);
    transfer.bytes.append(block, size);
    curl_off_t total = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    if (total > 0) transfer.progress("downloading", transfer.bytes.size(), total);
    return size;
  } catch (...) {
    transfer.fault = std::current_exception();
    return 0;
  }
}

void limit_protocols(CURL* handle, bool secure) {
#if CURL_AT_LEAST_VERSION(7, 85, 0)
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS,
                   static_cast<long>(CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP)));
#endif
}

/// The authorities that the user or the system trusts. The libcurl in a wheel knows only where they
/// were on the machine that built it.
const char* certificate_file() {
  if (const char* given = std::getenv("SSL_CERT_FILE")) return given;
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem"}) {
    if (std::error_code ignored; std::filesystem::exists(path, ignored)) return path;
  }
  return nullptr;
}

std::string fetch(const std::string& url, const Progress& progress) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw std::bad_alloc();
  Transfer transfer{curl.get(), url, progress};
  std::array<char, CURL_ERROR_SIZE> reason{};
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  limit_protocols(curl.get(), url.starts_with("https:"));
  if (const char* file = certificate_file()) curl_easy_setopt(curl.get(), CURLOPT_CAINFO, file);
  curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "hdxbar");
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, 30L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, reason.data());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &transfer);
  const CURLcode result = curl_easy_perform(curl.get());
  if (transfer.fault) std::rethrow_exception(transfer.fault);
  if (result != CURLE_OK) {
    throw std::runtime_error(fmt::format("cannot download {}: {}", url, reason.data()));
  }
  return std::move(transfer.bytes);
}

/// Why the file is not the set, or an empty string.
std::string fault_in(const NamedSet& set, const Member& file) {
  try {
    const DataOptions options;
    read_set_files(set, {file, "it is not in the download"}, {options}, 0);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

std::filesystem::path download_set(const NamedSet& set, std::string_view mirror,
                                   const Progress& progress) {
  if (set.folder.empty())
    throw InputError(fmt::format("{} is built in; there is nothing to get", set.name));
  if (set.download.empty()) {
    throw InputError(fmt::format("{} has no direct download; {}", set.name, how_to_get(set)));
  }
  std::string_view origin = mirror.empty() ? set.origin : mirror;
  if (origin.ends_with('/')) origin.remove_suffix(1);
  const Member file{std::filesystem::path(set.download).filename(),
                    fetch(fmt::format("{}/{}", origin, set.download), progress)};
  if (const std::string fault = fault_in(set, file); !fault.empty()) {
    throw std::runtime_error(
        fmt::format("{} did not send {}, so nothing was kept: {}", origin, set.name, fault));
  }
  std::filesystem::path folder = cache_folder() / set.folder;
  write_file(folder / file.name, file.bytes);
  return folder;
}

}  // namespace hdxbar
