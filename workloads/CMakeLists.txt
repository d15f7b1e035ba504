if(HDXBAR_LEAN)
  hdxbar_layer(workloads formats/linked/ sets/download)
else()
  hdxbar_layer(workloads formats/lean/)
  target_link_libraries(hdxbar_workloads PRIVATE hdxbar::curl hdxbar::matio hdxbar::HDF5)
endif()
target_link_libraries(hdxbar_workloads PUBLIC hdxbar_hdc
  PRIVATE Boost::headers hdxbar::utf8proc $<BUILD_INTERFACE:hdxbar::fast_float>)
hdxbar_embed(hdxbar_workloads embedded_sets ${CMAKE_CURRENT_SOURCE_DIR}/sets/letter.csv.gz)
