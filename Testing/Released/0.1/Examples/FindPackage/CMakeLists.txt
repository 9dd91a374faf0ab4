cmake_minimum_required(VERSION 3.25)
project(UsesHalvix LANGUAGES CXX)

find_package(Halvix 0.1 REQUIRED)
add_executable(all_filters ../all_filters.cxx)
target_link_libraries(all_filters PRIVATE Halvix::Filters)

add_executable(kernels ../kernels.cxx)
target_link_libraries(kernels PRIVATE Halvix::Kernels)
