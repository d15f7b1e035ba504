hdxbar_layer(hdc)
target_link_libraries(hdxbar_hdc PRIVATE Boost::json LibArchive::LibArchive TBB::tbb hdxbar::deflate
  hdxbar::utf8proc $<BUILD_INTERFACE:hdxbar::Random123>)

file(GLOB rtl CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/*.sv ${PROJECT_SOURCE_DIR}/rtl/bench/*)
hdxbar_embed(hdxbar_hdc rtl_files ${rtl})
