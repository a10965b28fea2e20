# What the two toolchain files beside this one share. `triple` names Debian's cross tools, which bring the C and C++
# libraries, and scripts/sysroot brings the rest. Tests run through `qemu`, whose CPU the variable QEMU_CPU picks.
set(CMAKE_SYSTEM_NAME Linux)

execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../scripts/sysroot ${CMAKE_SYSTEM_PROCESSOR} --path
  OUTPUT_VARIABLE cross_sysroot OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(NOT EXISTS ${cross_sysroot})
  message(FATAL_ERROR "There are no libraries in ${cross_sysroot}. Run `scripts/sysroot ${CMAKE_SYSTEM_PROCESSOR}` first.")
endif()

list(APPEND CMAKE_FIND_ROOT_PATH ${cross_sysroot})
set(CMAKE_LIBRARY_ARCHITECTURE ${triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${cross_sysroot}/usr/lib/${triple})

set(CMAKE_CROSSCOMPILING_EMULATOR ${qemu} -L /usr/${triple} -E LD_LIBRARY_PATH=${cross_sysroot}/usr/lib/${triple})
