add_library(weebill_peer STATIC support/library.cc)
target_include_directories(weebill_peer PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(weebill_peer PUBLIC weebill::weebill PRIVATE ${CMAKE_DL_LIBS})
