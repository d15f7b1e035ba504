hdxbar_layer(sim)
target_link_libraries(hdxbar_sim
  PUBLIC hdxbar_models hdxbar_workloads PkgConfig::SystemC
  PRIVATE Boost::json Boost::program_options tomlplusplus::tomlplusplus)
target_compile_definitions(hdxbar_sim
  PUBLIC SC_CPLUSPLUS=${HDXBAR_SYSTEMC_STANDARD}
  PRIVATE HDXBAR_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.toml)
hdxbar_embed(hdxbar_sim preset_files ${presets})

add_executable(hdxbar cli/main.cpp)
target_link_libraries(hdxbar PRIVATE hdxbar_sim)
