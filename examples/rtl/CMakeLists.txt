# Blocks of your own in an installed hdxbar. Copy this folder to start a project of your own.
cmake_minimum_required(VERSION 4.4)
project(rtl_blocks LANGUAGES C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(hdxbar REQUIRED)
find_package(verilator REQUIRED)

# A block in plain C++.
add_executable(slow_block slow_block.cpp)
target_link_libraries(slow_block PRIVATE hdxbar::sim)

# Two blocks in SystemVerilog. The package has their sources in HDXBAR_RTL_DIR.
add_executable(compare_rtl compare_rtl.cpp)
target_link_libraries(compare_rtl PUBLIC hdxbar::sim)
foreach(module winner_take_all cascade_controller)
  verilate(compare_rtl SYSTEMC PREFIX V${module} SOURCES ${HDXBAR_RTL_DIR}/${module}.sv
    VERILATOR_ARGS --public-flat-rw)  # So that upsets can reach the registers.
endforeach()
