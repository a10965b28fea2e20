# Cross-compiles for AArch64 Linux with Debian's g++-aarch64-linux-gnu, and runs tests through QEMU, whose CPU the
# environment variable QEMU_CPU picks. The compiler brings the C and C++ libraries; scripts/aarch64-sysroot the rest.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../scripts/aarch64-sysroot --path
  OUTPUT_VARIABLE aarch64_sysroot OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(NOT EXISTS ${aarch64_sysroot})
  message(FATAL_ERROR "There are no AArch64 libraries in ${aarch64_sysroot}. Run scripts/aarch64-sysroot first.")
endif()

list(APPEND CMAKE_FIND_ROOT_PATH ${aarch64_sysroot})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${aarch64_sysroot}/usr/lib/aarch64-linux-gnu)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${aarch64_sysroot})
set(ENV{PKG_CONFIG_LIBDIR} ${aarch64_sysroot}/usr/lib/aarch64-linux-gnu/pkgconfig:${aarch64_sysroot}/usr/share/pkgconfig)

set(CMAKE_CROSSCOMPILING_EMULATOR
  qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${aarch64_sysroot}/usr/lib/aarch64-linux-gnu)
