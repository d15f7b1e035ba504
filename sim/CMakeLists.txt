hdxbar_layer(sim)
target_link_libraries(hdxbar_sim PUBLIC hdxbar_hdc hdxbar_workloads)
