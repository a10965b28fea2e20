find_package(nlohmann_json QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(image_libraries QUIET IMPORTED_TARGET stb libexif)
endif()
if(NOT nlohmann_json_FOUND OR NOT image_libraries_FOUND)
  message(STATUS "examples/classify and its tests are left out: they need nlohmann/json, stb and libexif, which "
    "scripts/install-packages installs.")
  return()
endif()

add_library(weebill_classify STATIC
  classify/classifier.cc classify/file.cc classify/labels.cc classify/photo.cc classify/weights.cc)
target_link_libraries(weebill_classify
  PUBLIC weebill::weebill weebill_networks PRIVATE nlohmann_json::nlohmann_json PkgConfig::image_libraries)
# It parses a few kilobytes of JSON, and optimizing that takes longer than any run saves.
set_source_files_properties(classify/weights.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(classify classify/main.cc)
target_link_libraries(classify PRIVATE weebill_classify)
