# LLVM's package answers only a request for its own release, so none is named. LLVM_DIR picks one.
find_package(LLVM CONFIG REQUIRED GLOBAL HINTS /usr/lib/llvm-22 /usr/lib/llvm-23)
# A later release is refused too, since lib/isa/llvm_internals.cpp declares private functions by hand.
if(LLVM_VERSION_MAJOR LESS 22 OR LLVM_VERSION_MAJOR GREATER 23)
  message(FATAL_ERROR "gcnregs needs LLVM 22 or 23, but ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION}; "
                      "set LLVM_DIR to the folder that holds LLVMConfig.cmake")
endif()
find_package(fmt 9 CONFIG REQUIRED)
find_package(CLI11 2 CONFIG REQUIRED)
find_package(LibArchive 3.3 REQUIRED)

# The static libraries, because loading the shared one takes longer than checking a kernel.
set(GCNREGS_LLVM_LIBRARIES
    LLVMAMDGPUAsmParser LLVMAMDGPUDisassembler LLVMAMDGPUDesc LLVMAMDGPUInfo LLVMAMDGPUUtils
    LLVMDebugInfoDWARF LLVMMCParser LLVMMC LLVMObject LLVMBinaryFormat LLVMDemangle
    LLVMSupportLSP LLVMSupport)

# The same goes for libarchive, whose shared library loads libxml2 and ICU. The static one needs
# only those of these libraries that our few formats call.
find_library(GCNREGS_STATIC_LIBARCHIVE libarchive.a)
set(GCNREGS_ARCHIVE_LIBRARIES LibArchive::LibArchive)
if(GCNREGS_STATIC_LIBARCHIVE)
  set(GCNREGS_ARCHIVE_LIBRARIES ${GCNREGS_STATIC_LIBARCHIVE})
  foreach(name z zstd lzma bz2 nettle crypto)
    if(GCNREGS_PORTABLE)
      find_library(GCNREGS_LIB_${name} lib${name}.a PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib NO_DEFAULT_PATH)
    else()
      find_library(GCNREGS_LIB_${name} ${name})
    endif()
    if(GCNREGS_LIB_${name})
      list(APPEND GCNREGS_ARCHIVE_LIBRARIES ${GCNREGS_LIB_${name}})
    endif()
  endforeach()
endif()

# LLVM's package names the shared zlib and zstd, so its targets are pointed at the static ones.
if(GCNREGS_PORTABLE)
  set_target_properties(ZLIB::ZLIB PROPERTIES IMPORTED_LOCATION_RELEASE ${GCNREGS_LIB_z})
  set_target_properties(zstd::libzstd_shared PROPERTIES IMPORTED_LOCATION ${GCNREGS_LIB_zstd})
endif()
