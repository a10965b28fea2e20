cmake_minimum_required(VERSION 3.22)
project(app LANGUAGES C)

find_package(weebill REQUIRED)

add_executable(app app.c)
target_link_libraries(app PRIVATE weebill::models)
