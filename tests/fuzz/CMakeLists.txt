# The harnesses are always compiled. They become programs in a build that is instrumented for
# libFuzzer, which scripts/fuzz makes.
foreach(subject readers settings model)
  add_library(hdxbar_fuzz_${subject}_harness OBJECT ${subject}_fuzzer.cpp)
  target_link_libraries(hdxbar_fuzz_${subject}_harness PUBLIC hdxbar_workloads)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(hdxbar_fuzz_${subject})
    target_link_libraries(hdxbar_fuzz_${subject} PRIVATE hdxbar_fuzz_${subject}_harness)
    target_link_options(hdxbar_fuzz_${subject} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()

if(TARGET hdxbar_fuzz_settings)
  # Only this folder of sim/ is needed, and the others take long to instrument.
  file(GLOB settings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/settings/*.cpp)
  target_sources(hdxbar_fuzz_settings PRIVATE ${settings})
  hdxbar_group_by_folder(hdxbar_fuzz_settings ${settings})
  file(GLOB_RECURSE presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.toml)
  hdxbar_embed(hdxbar_fuzz_settings preset_files ${presets})
  target_link_libraries(hdxbar_fuzz_settings
    PRIVATE hdxbar_models fmt::fmt tomlplusplus::tomlplusplus)
endif()
