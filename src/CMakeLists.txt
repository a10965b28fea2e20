# Each folder of amalgam/ is compiled for one instruction set, with these flags.
set(flags_scalar "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(instruction_sets scalar sse2 sse41 avx avx2 avxvnni avx512 avx512vnni)
  set(flags_sse2 -msse2)
  set(flags_sse41 -msse4.1)
  # GCC's generic tuning would split every unaligned 256-bit move in two.
  set(flags_avx -mavx -mtune=haswell)
  set(flags_avx2 ${flags_avx} -mavx2 -mfma -mf16c)
  set(flags_avxvnni ${flags_avx2} -mavxvnni)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  set(flags_avx512vnni ${flags_avx512} -mavx512vnni)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(instruction_sets scalar neon neondot neoni8mm)
  set(flags_neon "")
  set(flags_neondot -march=armv8.2-a+dotprod)
  set(flags_neoni8mm -march=armv8.2-a+dotprod+i8mm)
else()
  message(FATAL_ERROR "Weebill runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.cc dispatch/*.cc operators/*.cc api/*.cc)
foreach(isa IN LISTS instruction_sets)
  file(GLOB units CONFIGURE_DEPENDS amalgam/${isa}/*.cc)
  # Link-time optimization would mix instruction sets across units.
  set_source_files_properties(${units} PROPERTIES COMPILE_OPTIONS "${flags_${isa}};-fno-lto;-fno-tree-vectorize")
  list(APPEND sources ${units})
endforeach()

add_library(weebill_objects OBJECT ${sources})
set_target_properties(weebill_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(weebill_objects PRIVATE . ../include)
target_link_libraries(weebill_objects PRIVATE cpuinfo::cpuinfo pthreadpool::pthreadpool FP16::FP16)
# A multiply-add is fused only where the code says so, or the bits would depend on the tile and so on the thread count.
target_compile_options(weebill_objects PRIVATE -ffp-contract=off -fno-math-errno -fno-exceptions -fno-rtti
  -fno-threadsafe-statics -ffunction-sections -fdata-sections $<$<CONFIG:Release>:-O2>)

add_library(weebill STATIC $<TARGET_OBJECTS:weebill_objects>)
add_library(weebill::weebill ALIAS weebill)
target_include_directories(weebill PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(weebill PUBLIC pthreadpool::pthreadpool PRIVATE cpuinfo::cpuinfo m)
