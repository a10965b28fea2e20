find_package(GTest REQUIRED)

# Tests spend their time in the library, and their own code compiles twice as fast like this.
add_compile_options(-O1 -ffp-contract=off)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(weebill_test_support STATIC ${support_sources})
target_include_directories(weebill_test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(weebill_test_support PUBLIC weebill_peer FP16::FP16 GTest::gtest)
target_precompile_headers(weebill_test_support PRIVATE <gtest/gtest.h> <algorithm> <cmath> <functional> <random> <span>)

# operators/convolution_test.cc becomes the program and the test operators_convolution_test.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cc)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "\\.cc$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weebill_test_support)
  target_precompile_headers(${name} REUSE_FROM weebill_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
