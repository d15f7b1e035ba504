hdxbar_layer(workloads)
target_link_libraries(hdxbar_workloads PUBLIC hdxbar_hdc
  PRIVATE Boost::headers PkgConfig::Curl PkgConfig::Icu PkgConfig::Matio)
hdxbar_embed(hdxbar_workloads embedded_sets ${CMAKE_CURRENT_SOURCE_DIR}/sets/letter.csv.gz)
