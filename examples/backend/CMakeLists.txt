# A plug-in is built by itself, against the installed package. It needs only the headers.
cmake_minimum_required(VERSION 3.22)
project(example_backend LANGUAGES C)

find_package(weebill REQUIRED)

add_library(example_plain_backend MODULE backend.c)
set_target_properties(example_plain_backend PROPERTIES PREFIX "" C_STANDARD 99 C_VISIBILITY_PRESET hidden)
target_link_libraries(example_plain_backend PRIVATE weebill::backend)
