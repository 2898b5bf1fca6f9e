cmake_minimum_required(VERSION 3.20)
project(axpy CXX)

find_package(jaxlib 0.10 REQUIRED)

add_library(axpy SHARED axpy.cc)
target_link_libraries(axpy PRIVATE jaxlib::ffi)
install(TARGETS axpy)
