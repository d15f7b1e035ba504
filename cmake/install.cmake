# `cmake --install`: the program (component `program`), and the libraries with their headers and
# the package for find_package(hdxbar) (component `development`).

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(NOT HDXBAR_LEAN)
  install(TARGETS hdxbar COMPONENT program)
endif()
install(FILES LICENSE README.md workloads/sets/letter.md TYPE DOC COMPONENT program)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs COMPONENT program)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hdxbar)
foreach(layer hdc workloads models sim)
  set_target_properties(hdxbar_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS hdxbar_${layer} EXPORT hdxbar COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hdxbar)
  install(DIRECTORY ${layer} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hdxbar COMPONENT development
    FILES_MATCHING PATTERN *.hpp)
endforeach()
install(EXPORT hdxbar NAMESPACE hdxbar:: FILE targets.cmake DESTINATION ${package_folder}
  COMPONENT development)
install(DIRECTORY rtl DESTINATION ${package_folder} COMPONENT development PATTERN bench EXCLUDE)

write_basic_package_version_file(hdxbar-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/hdxbar-config.cmake.in hdxbar-config.cmake @ONLY)
install(FILES cmake/dependencies.cmake cmake/find.cmake ${PROJECT_BINARY_DIR}/hdxbar-config.cmake
  ${PROJECT_BINARY_DIR}/hdxbar-config-version.cmake DESTINATION ${package_folder}
  COMPONENT development)
