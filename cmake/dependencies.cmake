# Every outside library. scripts/packages names the Debian package of each.

find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS json program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(LibArchive REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(Curl REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(Icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(Matio REQUIRED IMPORTED_TARGET matio)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)

# A client must name the language standard that SystemC's library was built for. The library
# carries that in the name of a symbol.
find_library(HDXBAR_SYSTEMC_LIBRARY systemc HINTS ${SystemC_LIBRARY_DIRS} REQUIRED)
file(STRINGS ${HDXBAR_SYSTEMC_LIBRARY} symbol REGEX "sc_api_version.*cxx[0-9]+L" LIMIT_COUNT 1)
string(REGEX REPLACE ".*cxx([0-9]+L).*" "\\1" HDXBAR_SYSTEMC_STANDARD "${symbol}")
