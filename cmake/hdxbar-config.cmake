# Gives hdxbar::hdc, hdxbar::workloads, hdxbar::models and hdxbar::sim. They are static libraries,
# so everything that they use must be found too.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)

# The SystemVerilog of the winner-take-all and the cascade controller.
set(HDXBAR_RTL_DIR ${CMAKE_CURRENT_LIST_DIR}/rtl)
