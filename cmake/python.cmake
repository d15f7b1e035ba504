# The Python package. A build leaves it ready to import in python/ of the build folder, and
# pyproject.toml packs the component `python` into a wheel.

file(GLOB sources CONFIGURE_DEPENDS python/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
hdxbar_group_by_folder(_core ${sources})
target_link_libraries(_core PRIVATE hdxbar_sim Boost::json)
target_compile_definitions(_core PRIVATE HDXBAR_VERSION="${PROJECT_VERSION}")
# It only passes values on, so it is built for compile time.
target_compile_options(_core PRIVATE -O1)

set(package ${PROJECT_BINARY_DIR}/python/hdxbar)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB scripts CONFIGURE_DEPENDS python/hdxbar/*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  file(CREATE_LINK ${script} ${package}/${name} SYMBOLIC)
endforeach()

install(TARGETS _core DESTINATION hdxbar COMPONENT python EXCLUDE_FROM_ALL)
