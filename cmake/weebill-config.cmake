# find_package(weebill) defines weebill::weebill, the static library, and weebill::shared. With the readers of
# model files, those are weebill::models and weebill::models_shared.
include(${CMAKE_CURRENT_LIST_DIR}/weebill-dependency.cmake)

foreach(weebill_dependency cpuinfo pthreadpool)
  weebill_find_dependency(${weebill_dependency} QUIET)
  if(NOT TARGET ${weebill_dependency}::${weebill_dependency})
    set(weebill_FOUND FALSE)
    set(weebill_NOT_FOUND_MESSAGE "Weebill needs ${weebill_dependency}, which Debian has as lib${weebill_dependency}-dev.")
    return()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/weebill-targets.cmake)
