if(HDXBAR_LEAN)
  hdxbar_layer(sim cli/ report/)
else()
  hdxbar_layer(sim cli/main)
  target_link_libraries(hdxbar_sim PRIVATE Boost::program_options)
endif()
target_link_libraries(hdxbar_sim
  PUBLIC hdxbar_models hdxbar_workloads hdxbar::SystemC Threads::Threads
  PRIVATE Boost::json tomlplusplus::tomlplusplus $<BUILD_INTERFACE:hdxbar::xxHash>)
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
# Results name the commit too. Git adds to this log at each commit and checkout.
execute_process(COMMAND git -C ${PROJECT_SOURCE_DIR} rev-parse --absolute-git-dir
  OUTPUT_VARIABLE git_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB git_log "${git_folder}/logs/HEAD")
add_custom_command(OUTPUT source_digest.cpp DEPENDS ${sources} ${presets} ${git_log} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DOUTPUT=source_digest.cpp -DTOP=${PROJECT_SOURCE_DIR}
    -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake)
target_sources(hdxbar_sim PRIVATE source_digest.cpp)

if(HDXBAR_LEAN)
  return()
endif()

file(GLOB page CONFIGURE_DEPENDS report/page/*)
hdxbar_embed(hdxbar_sim page_files ${page})

set(vega canvas dataflow encode event-selector expression format functions hierarchy loader parser
  runtime scale scenegraph selection statistics time transforms util view view-transforms)
list(TRANSFORM vega REPLACE ".+" "${HDXBAR_VEGA}/vega-\\0.min.js")
hdxbar_embed(hdxbar_sim vega_files ${vega} ${HDXBAR_VEGA_LICENCE})

add_executable(hdxbar cli/main.cpp)
target_link_libraries(hdxbar PRIVATE hdxbar_sim)
