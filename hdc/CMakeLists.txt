hdxbar_layer(hdc)
target_link_libraries(hdxbar_hdc PRIVATE Boost::json LibArchive::LibArchive
  PkgConfig::Deflate PkgConfig::Icu TBB::tbb)

file(GLOB rtl CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/*.sv ${PROJECT_SOURCE_DIR}/rtl/bench/*)
hdxbar_embed(hdxbar_hdc rtl_files ${rtl})
