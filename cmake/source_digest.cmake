# A script that writes OUTPUT, which defines hdxbar::sweep::source_digest() from the files SOURCES,
# and hdxbar::source_commit() from the Git checkout TOP.

set(digests "")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest ${digests})

set(commit "")
if(EXISTS ${TOP}/.git)
  execute_process(COMMAND git -C ${TOP} describe --always --dirty --abbrev=40 --exclude=*
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(WRITE ${OUTPUT} "#include <string_view>
namespace hdxbar {
std::string_view source_commit() { return \"${commit}\"; }
}
namespace hdxbar::sweep {
std::string_view source_digest() { return \"${digest}\"; }
}
")
