# A script that writes source_digest.cc into the current folder, with a SHA-256 of the library's sources.
file(GLOB_RECURSE sources ${CMAKE_CURRENT_LIST_DIR}/../src/*.cc ${CMAKE_CURRENT_LIST_DIR}/../src/*.h)
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 digest "${hashes}")
string(REGEX REPLACE ".." "0x\\0," bytes ${digest})
file(WRITE source_digest.cc "namespace weebill { extern const unsigned char kSourceDigest[32] = {${bytes}}; }\n")
