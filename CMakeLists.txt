cmake_minimum_required(VERSION 3.22)

file(STRINGS include/weebill.h version_line REGEX "define WEEBILL_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(weebill VERSION ${version} DESCRIPTION "Neural-network inference on CPUs" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, the benchmarks and the examples" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
  endif()
endif()
option(WEEBILL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${WEEBILL_WARNINGS_AS_ERRORS}>:-Werror>)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(cpuinfo MODULE REQUIRED)
find_package(pthreadpool MODULE REQUIRED)
find_package(FP16 MODULE REQUIRED)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
