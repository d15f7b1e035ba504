# A virtual platform that uses an installed hdxbar. Copy this folder to start one of your own.
cmake_minimum_required(VERSION 4.4)
project(platform LANGUAGES C CXX)

find_package(hdxbar REQUIRED)

add_executable(platform platform.cpp)
target_link_libraries(platform PRIVATE hdxbar::sim)
