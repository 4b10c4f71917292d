# Finds the libraries that gcnregs is built with.

# LLVM's package accepts only a request for its own release, so we ask for no particular release.
# To pick a release, set LLVM_DIR.
find_package(LLVM CONFIG REQUIRED GLOBAL HINTS /usr/lib/llvm-22 /usr/lib/llvm-23)
# Releases after 23 are refused too, because lib/isa/llvm_internals.cpp declares some of LLVM's
# private functions, and those may change in any release.
if(LLVM_VERSION_MAJOR LESS 22 OR LLVM_VERSION_MAJOR GREATER 23)
  message(FATAL_ERROR "gcnregs needs LLVM 22 or 23, but ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION}; "
                      "set LLVM_DIR to the folder that holds LLVMConfig.cmake")
endif()
find_package(fmt 9 CONFIG REQUIRED)
find_package(CLI11 2 CONFIG REQUIRED)
find_package(LibArchive 3.3 REQUIRED)

# We link LLVM's static libraries, because loading its shared library would take longer than
# checking a kernel.
set(GCNREGS_LLVM_LIBRARIES
    LLVMAMDGPUAsmParser LLVMAMDGPUDisassembler LLVMAMDGPUDesc LLVMAMDGPUInfo LLVMAMDGPUUtils
    LLVMDebugInfoDWARF LLVMMCParser LLVMMC LLVMObject LLVMBinaryFormat LLVMDemangle
    LLVMSupportLSP LLVMSupport)

# We also prefer the static libarchive, because the shared libarchive loads libxml2 and ICU, which
# slows the start. The static libarchive needs only the libraries that our few formats call, all of
# which are in the list below.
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

# LLVM's package links the shared zlib and zstd. A portable build must not need those, so we point
# their imported targets at the static libraries.
if(GCNREGS_PORTABLE)
  set_target_properties(ZLIB::ZLIB PROPERTIES IMPORTED_LOCATION_RELEASE ${GCNREGS_LIB_z})
  set_target_properties(zstd::libzstd_shared PROPERTIES IMPORTED_LOCATION ${GCNREGS_LIB_zstd})
endif()
