file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gcnregs ${sources})
add_executable(gcnregs::cli ALIAS gcnregs)
gcnregs_configure_target(gcnregs)
gcnregs_use_llvm(gcnregs)
target_link_libraries(gcnregs PRIVATE gcnregs_library CLI11::CLI11)
target_compile_definitions(gcnregs PRIVATE GCNREGS_VERSION="${PROJECT_VERSION}")
set_target_properties(gcnregs PROPERTIES EXPORT_NAME cli
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Relocating LLVM's tables and the C++ runtime would be most of the time of a short run.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(gcnregs PRIVATE -no-pie -static-libstdc++ -static-libgcc
                                      LINKER:--gc-sections LINKER:--as-needed)
endif()
