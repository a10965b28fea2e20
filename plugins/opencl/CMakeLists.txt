# The kernels' text becomes constants of the plug-in.
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
set(constants "")
foreach(file IN LISTS kernel_files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  # Some drivers take only ASCII, even in comments.
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  string(APPEND constants "inline constexpr char ${name}[] = R\"cl(${text})cl\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/kernel_sources.h @ONLY
  CONTENT "#pragma once\nnamespace weebill::opencl::sources {\n@constants@}\n")

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(weebill_opencl MODULE ${sources})
target_include_directories(weebill_opencl SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(weebill_opencl PRIVATE weebill::backend weebill_system FP16::FP16 OpenCL::OpenCL)
target_compile_options(weebill_opencl PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(weebill_opencl PRIVATE <algorithm> <cmath> <functional> <map> <memory> <mutex> <vector>)
# A driver's threads would outlive its code if the plug-in were unloaded.
target_link_options(weebill_opencl PRIVATE LINKER:-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/../exports.map)
set_target_properties(weebill_opencl PROPERTIES PREFIX "" OUTPUT_NAME weebill_opencl_backend EXPORT_NAME opencl
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${plugin_folder})
add_library(weebill::opencl ALIAS weebill_opencl)
