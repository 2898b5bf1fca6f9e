# find_package(jaxlib) gives the header-only target jaxlib::ffi.
get_filename_component(jaxlib_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)

if(NOT TARGET jaxlib::ffi)
  add_library(jaxlib::ffi INTERFACE IMPORTED)
  set_target_properties(jaxlib::ffi PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${jaxlib_INCLUDE_DIR}"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()
