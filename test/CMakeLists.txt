find_package(GTest REQUIRED)

# A sanitizer's runtime refuses the way in which XNNPACK is loaded.
if(NOT WEEBILL_SANITIZERS)
  find_library(XNNPACK_LIBRARY libXNNPACK.so.0.20241108)
endif()
if(XNNPACK_LIBRARY)
  find_file(XNNPACK_HEADER xnnpack.h)
endif()
if(WEEBILL_REQUIRE_XNNPACK AND NOT XNNPACK_HEADER)
  message(FATAL_ERROR "Debian 13's XNNPACK is not installed. scripts/debian13 runs a command where it is.")
endif()

# Tests spend their time in the library, and their own code compiles twice as fast like this.
add_compile_options(-O1 -ffp-contract=off)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(weebill_test_support STATIC ${support_sources})
target_include_directories(weebill_test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(weebill_test_support PUBLIC weebill_peer FP16::FP16 GTest::gtest)
target_precompile_headers(weebill_test_support PRIVATE <gtest/gtest.h> <algorithm> <cmath> <functional> <random> <span>)

add_library(weebill_transparent_pool OBJECT EXCLUDE_FROM_ALL support/tsan/transparent_pool.cc)
target_link_libraries(weebill_transparent_pool PRIVATE pthreadpool::pthreadpool)

# The highest set is what an uncapped run uses. Operators have no kernels of lower precision.
set(caps ${instruction_sets})
list(FILTER caps EXCLUDE REGEX "16$")
list(POP_BACK caps)

# operators/convolution_test.cc becomes the program and the test operators_convolution_test, with the label operators.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cc)
if(NOT WEEBILL_MODELS)
  list(FILTER test_sources EXCLUDE REGEX "^formats/")
endif()
if(NOT WEEBILL_TOOLS)
  list(FILTER test_sources EXCLUDE REGEX "^(models/classify_|tools/|fuzz/)")
endif()
# The graph's tests are many and short, so each folder of them is one program.
list(FILTER test_sources EXCLUDE REGEX "^graph/")
list(APPEND test_sources graph/ graph/passes/)
foreach(source IN LISTS test_sources)
  string(REGEX MATCH "^[^/]+" folder ${source})
  string(REGEX REPLACE "\\.cc$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  if(source MATCHES "/$")
    string(APPEND name test)
    file(GLOB source CONFIGURE_DEPENDS ${source}*_test.cc)
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weebill_test_support)
  target_precompile_headers(${name} REUSE_FROM weebill_test_support)

  if(WEEBILL_SANITIZERS STREQUAL thread)
    target_link_libraries(${name} PRIVATE weebill_transparent_pool)
  endif()
  if((folder STREQUAL differential AND NOT XNNPACK_LIBRARY) OR
     (folder STREQUAL microkernels AND WEEBILL_SANITIZERS STREQUAL thread))
    # It has nothing to check in this build, and is compiled only on request.
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    continue()
  endif()
  if(NOT folder STREQUAL differential)
    list(APPEND self_contained_programs $<TARGET_FILE:${name}>)
  endif()

  # The environment variable WEEBILL_TEST_EMULATOR, such as "qemu-x86_64 -cpu Nehalem", runs a native build on another CPU.
  set(command sh -c [[exec $WEEBILL_TEST_EMULATOR "$@"]] sh ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${name}>)
  add_test(NAME ${name} COMMAND ${command})
  set_tests_properties(${name} PROPERTIES LABELS ${folder})

  # Kernel tests try every set by themselves. Operators use only the best, and plan their work around its tiles.
  if(folder STREQUAL operators)
    foreach(cap IN LISTS caps)
      add_test(NAME ${name}.${cap} COMMAND ${command})
      set_tests_properties(${name}.${cap} PROPERTIES LABELS capped ENVIRONMENT WEEBILL_ISA=${cap})
    endforeach()
  endif()
endforeach()

target_link_libraries(graph_test PRIVATE weebill_seeded_models)
target_link_libraries(models_seeded_test PRIVATE weebill_seeded_models)
target_link_libraries(differential_models_test PRIVATE weebill_seeded_models)
if(WEEBILL_MODELS)
  target_link_libraries(formats_model_api_test PRIVATE weebill::models)
  target_compile_definitions(formats_model_api_test PRIVATE WEEBILL_STORED="${CMAKE_CURRENT_SOURCE_DIR}/python/stored")
  target_include_directories(formats_model_api_test SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
endif()
if(WEEBILL_TOOLS)
  target_link_libraries(models_classify_test PRIVATE weebill_classify)
  target_link_libraries(tools_files_test PRIVATE weebill_classify)
  target_compile_definitions(tools_files_test PRIVATE WEEBILL_SAMPLE_PHOTOS="${CMAKE_CURRENT_SOURCE_DIR}/tools/photos/")
  add_subdirectory(fuzz)
endif()

if(NOT XNNPACK_LIBRARY AND NOT WEEBILL_SANITIZERS AND NOT CMAKE_CROSSCOMPILING)
  message(STATUS "The tests that compare with XNNPACK are left out. `scripts/test debian13` runs them.")
endif()

# These judge the libraries as they are shipped.
if(NOT WEEBILL_SANITIZERS)
  add_subdirectory(project)
  add_subdirectory(clients)
endif()
