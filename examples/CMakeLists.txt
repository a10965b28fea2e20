find_package(nlohmann_json REQUIRED)

add_library(weebill_classify STATIC classify/classifier.cc classify/weights.cc)
target_link_libraries(weebill_classify PUBLIC weebill::weebill weebill_networks weebill_files PRIVATE nlohmann_json::nlohmann_json)
# It parses a few kilobytes of JSON, and optimizing that takes longer than any run saves.
set_source_files_properties(classify/weights.cc PROPERTIES COMPILE_OPTIONS -O0)

# These two are projects of their own, on the installed package. Here they get the warnings and the linter.
add_library(weebill_other_examples OBJECT app/app.c backend/backend.c)
target_link_libraries(weebill_other_examples PRIVATE weebill::backend)

add_executable(classify classify/main.cc)
target_link_libraries(classify PRIVATE weebill_classify)
