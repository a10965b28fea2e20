# Debian 13's PyTorch and ONNX Runtime, unchanged, with our library in place of XNNPACK.
add_library(weebill_count_runs MODULE count_runs.cc)
target_include_directories(weebill_count_runs PRIVATE ${PROJECT_SOURCE_DIR}/include ${pthreadpool_INCLUDE_DIR})
target_link_libraries(weebill_count_runs PRIVATE ${CMAKE_DL_LIBS})
if(NOT WEEBILL_REQUIRE_XNNPACK)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(environment LD_LIBRARY_PATH=$<TARGET_FILE_DIR:weebill_xnnpack> LD_PRELOAD=$<TARGET_FILE:weebill_count_runs>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/clients ORT_DISABLE_TELEMETRY=1)
foreach(client pytorch onnxruntime)
  add_test(NAME clients_${client}_test COMMAND ${Python3_EXECUTABLE} -B -m unittest ${client}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(clients_${client}_test PROPERTIES LABELS clients ENVIRONMENT "${environment}" COST 100)
endforeach()
