hdxbar_layer(models)
target_link_libraries(hdxbar_models PUBLIC hdxbar_hdc
  PRIVATE Boost::headers $<BUILD_INTERFACE:Eigen3::Eigen>)
