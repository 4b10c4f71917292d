#include "isa/llvm_target.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace gcnregs::isa {
namespace {

const llvm::Target& registerTarget(const llvm::Triple& triple) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUDisassembler();
  std::string unused;
  return *llvm::TargetRegistry::lookupTarget(triple, unused);
}

} // namespace

LlvmTarget::LlvmTarget()
    : triple("amdgcn-amd-amdhsa"), target(registerTarget(triple)),
      registers(target.createMCRegInfo(triple)), instructions(target.createMCInstrInfo()) {}

const LlvmTarget& LlvmTarget::get() {
  static const LlvmTarget instance;
  return instance;
}

std::unique_ptr<llvm::MCAsmInfo> LlvmTarget::createAsmInfo() const {
  return std::unique_ptr<llvm::MCAsmInfo>(target.createMCAsmInfo(*registers, triple, options));
}

std::unique_ptr<llvm::MCSubtargetInfo>
LlvmTarget::createSubtarget(const Processor& processor, llvm::StringRef features,
                            const llvm::Triple* otherTriple) const {
  const llvm::StringRef name = processor.encodedAs.empty() ? processor.name : processor.encodedAs;
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      target.createMCSubtargetInfo(otherTriple != nullptr ? *otherTriple : triple, name, features));
}

} // namespace gcnregs::isa
