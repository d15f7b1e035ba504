# A script that writes OUTPUT, the definition of hdxbar::sweep::source_digest(), from the files SOURCES.

set(digests "")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest ${digests})
file(WRITE ${OUTPUT} "#include <string_view>
namespace hdxbar::sweep {
std::string_view source_digest() { return \"${digest}\"; }
}
")
