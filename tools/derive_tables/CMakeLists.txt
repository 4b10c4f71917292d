file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gcnregs_derive_tables ${sources} ${PROJECT_SOURCE_DIR}/lib/isa/llvm_target.cpp
               ${PROJECT_SOURCE_DIR}/lib/isa/llvm_internals.cpp)
gcnregs_configure_target(gcnregs_derive_tables)
gcnregs_use_llvm(gcnregs_derive_tables)
target_link_libraries(gcnregs_derive_tables PRIVATE gcnregs_device)
