find_package(LLVM 22.1 CONFIG REQUIRED GLOBAL HINTS /usr/lib/llvm-22)
find_package(fmt 9 CONFIG REQUIRED)
find_package(CLI11 2 CONFIG REQUIRED)

# The static libraries, because loading the shared one takes longer than checking a kernel.
set(GCNREGS_LLVM_LIBRARIES
    LLVMAMDGPUAsmParser LLVMAMDGPUDisassembler LLVMAMDGPUDesc LLVMAMDGPUInfo LLVMAMDGPUUtils
    LLVMDebugInfoDWARF LLVMMCParser LLVMMC LLVMObject LLVMBinaryFormat LLVMDemangle LLVMSupport)
