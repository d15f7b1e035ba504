hdxbar_layer(hdc)
target_link_libraries(hdxbar_hdc PRIVATE Boost::json LibArchive::LibArchive
  PkgConfig::Deflate PkgConfig::Icu TBB::tbb)
