include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The headers get a folder of their own too, so that xnnpack.h never hides or overwrites XNNPACK's.
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/weebill)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/weebill)

install(DIRECTORY include/ DESTINATION ${header_dir})
install(TARGETS weebill weebill_shared EXPORT weebill-targets INCLUDES DESTINATION ${header_dir})
install(TARGETS weebill_xnnpack LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weebill NAMELINK_SKIP)
install(FILES LICENSE TYPE DOC)

write_basic_package_version_file(weebill-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT weebill-targets NAMESPACE weebill:: DESTINATION ${package_dir})
install(FILES
  ${PROJECT_BINARY_DIR}/weebill-config-version.cmake
  cmake/weebill-config.cmake
  cmake/weebill-dependency.cmake
  cmake/Findcpuinfo.cmake
  cmake/Findpthreadpool.cmake
  DESTINATION ${package_dir})

# Paths in the pkg-config file are relative to it, so that `cmake --install --prefix` and moving the tree both work.
file(RELATIVE_PATH libdir_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR}/weebill)
configure_file(cmake/weebill.pc.in weebill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weebill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
