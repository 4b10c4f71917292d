include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gcnregs)
install(TARGETS gcnregs gcnregs_device EXPORT gcnregsTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS gcnregs_library EXPORT gcnregsLibraryTargets)
install(EXPORT gcnregsTargets NAMESPACE gcnregs:: DESTINATION ${package_folder})
install(EXPORT gcnregsLibraryTargets NAMESPACE gcnregs:: DESTINATION ${package_folder})
install(DIRECTORY include/gcnregs TYPE INCLUDE)
write_basic_package_version_file(gcnregsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/gcnregsConfig.cmake.in gcnregsConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gcnregsConfig.cmake ${PROJECT_BINARY_DIR}/gcnregsConfigVersion.cmake
              cmake/GcnregsCheck.cmake cmake/GcnregsBudgets.cmake DESTINATION ${package_folder})
install(FILES README.md CHANGELOG.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs samples TYPE DOC)

function(gcnregs_install_generated what name folder)
  set(file ${PROJECT_BINARY_DIR}/share/${what}/${name})
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/share/${what}\")
                execute_process(COMMAND \"$<TARGET_FILE:gcnregs>\" generate ${what}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()
gcnregs_install_generated(man gcnregs.1 ${CMAKE_INSTALL_MANDIR}/man1)
gcnregs_install_generated(bash gcnregs ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
gcnregs_install_generated(zsh _gcnregs ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gcnregs project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
