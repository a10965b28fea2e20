add_library(weebill_fuzz_targets STATIC targets.cc)
target_link_libraries(weebill_fuzz_targets PUBLIC weebill_files weebill::models)
target_include_directories(weebill_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Other builds compile it too, so that it keeps up with the code and the linter sees it.
add_library(weebill_fuzzer OBJECT fuzzer.cc)
target_compile_definitions(weebill_fuzzer PRIVATE WEEBILL_FUZZED_FORMAT="npy")
target_link_libraries(weebill_fuzzer PRIVATE weebill_fuzz_targets)

if(WEEBILL_SANITIZERS MATCHES fuzzer)
  foreach(format onnx tflite caffe graphdef weebill npy npz photo list)
    add_executable(fuzz_${format} fuzzer.cc)
    target_compile_definitions(fuzz_${format} PRIVATE WEEBILL_FUZZED_FORMAT="${format}")
    target_link_libraries(fuzz_${format} PRIVATE weebill_fuzz_targets)
    target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
