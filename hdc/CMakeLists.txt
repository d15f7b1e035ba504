hdxbar_layer(hdc)
target_link_libraries(hdxbar_hdc PRIVATE Boost::json Eigen3::Eigen LibArchive::LibArchive
  PkgConfig::Deflate TBB::tbb)
