hdxbar_layer(sim)
target_link_libraries(hdxbar_sim
  PUBLIC hdxbar_models hdxbar_workloads PkgConfig::SystemC
  PRIVATE Boost::json Boost::program_options tomlplusplus::tomlplusplus)
target_compile_definitions(hdxbar_sim
  PUBLIC SC_CPLUSPLUS=${HDXBAR_SYSTEMC_STANDARD}
  PRIVATE HDXBAR_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.toml)
hdxbar_embed(hdxbar_sim preset_files ${presets})

# A saved point of a sweep is used again only by a program from the same sources.
set(sources "")
foreach(layer hdc workloads models sim)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${layer}/*.?pp)
  list(APPEND sources ${found})
endforeach()
add_custom_command(OUTPUT source_digest.cpp DEPENDS ${sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DOUTPUT=source_digest.cpp
    -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake)
target_sources(hdxbar_sim PRIVATE source_digest.cpp)

add_executable(hdxbar cli/main.cpp)
target_link_libraries(hdxbar PRIVATE hdxbar_sim)
