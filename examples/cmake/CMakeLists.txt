# One program for every CPU of the architecture, with its kernel run on OpenMP's threads:
#   cmake -S . -B build && cmake --build build && build/blur
cmake_minimum_required(VERSION 3.20)
project(blur C)

find_package(OpenMP REQUIRED)
find_package(Weir 0.1 REQUIRED)

add_executable(blur main.c)
target_link_libraries(blur PRIVATE OpenMP::OpenMP_C)
weir_add_kernels(blur SOURCES blur.cl OPTIONS --disjoint)
