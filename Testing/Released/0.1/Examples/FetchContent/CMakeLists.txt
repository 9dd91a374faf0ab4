cmake_minimum_required(VERSION 3.25)
project(UsesHalvix LANGUAGES CXX)

set(HALVIX_URL "" CACHE STRING "Halvix's git repository")

include(FetchContent)
FetchContent_Declare(Halvix GIT_REPOSITORY "${HALVIX_URL}" GIT_TAG main)
FetchContent_MakeAvailable(Halvix)

add_executable(all_filters ../all_filters.cxx)
target_link_libraries(all_filters PRIVATE Halvix::Filters)

add_executable(kernels ../kernels.cxx)
target_link_libraries(kernels PRIVATE Halvix::Kernels)
