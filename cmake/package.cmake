# `cpack` in the build folder makes a Debian package of the program.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hdxbar authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Simulates the accuracy, latency, energy and reliability of a hyperdimensional\nclassifier on a chip, beside its software reference.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};hdxbar;program;/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
