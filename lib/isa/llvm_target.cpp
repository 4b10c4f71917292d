// Sets up LLVM's AMDGPU target and creates the MC objects that assembling and disassembling need.
// The target and its register and instruction tables live in one constant instance, built on first
// use. Version checks here hide the API differences between LLVM releases.

#include "isa/llvm_target.h"

#include "support/format.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#if LLVM_VERSION_MAJOR >= 23
#include <llvm/TargetParser/AMDGPUTargetParser.h>
#else
#include <llvm/TargetParser/TargetParser.h>
#endif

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

bool isKnownToLlvm(const Processor& processor) {
  return llvm::AMDGPU::parseArchAMDGCN(processor.name) != llvm::AMDGPU::GK_NONE;
}

std::optional<std::string> obstacleToDecoding(const Processor& processor) {
  if (!processor.hasOwnIsa || isKnownToLlvm(processor))
    return std::nullopt;
  return formatted("{} needs a gcnregs that is built with LLVM {}, and this one has LLVM {}",
                   processor.name, processor.llvmVersion, kLlvmVersion);
}

LlvmTarget::LlvmTarget()
    : triple("amdgcn-amd-amdhsa"), target(registerTarget(triple)),
      registers(target.createMCRegInfo(triple)), instructions(target.createMCInstrInfo()) {}

const LlvmTarget& LlvmTarget::get() {
  static const LlvmTarget instance;
  return instance;
}

const llvm::MCAsmInfo& LlvmTarget::syntax() const {
  static const std::unique_ptr<llvm::MCAsmInfo> asmInfo = createAsmInfo();
  return *asmInfo;
}

std::unique_ptr<llvm::MCAsmInfo> LlvmTarget::createAsmInfo() const {
  return std::unique_ptr<llvm::MCAsmInfo>(target.createMCAsmInfo(*registers, triple, options));
}

std::unique_ptr<llvm::MCContext> LlvmTarget::createContext(const llvm::MCAsmInfo& asmInfo,
                                                           const llvm::MCSubtargetInfo& subtarget,
                                                           const llvm::SourceMgr* sources) const {
#if LLVM_VERSION_MAJOR >= 23
  return std::make_unique<llvm::MCContext>(subtarget.getTargetTriple(), asmInfo, *registers,
                                           subtarget, sources);
#else
  return std::make_unique<llvm::MCContext>(subtarget.getTargetTriple(), &asmInfo, registers.get(),
                                           &subtarget, sources, &options);
#endif
}

std::unique_ptr<llvm::MCTargetAsmParser>
LlvmTarget::createTargetParser(const llvm::MCSubtargetInfo& subtarget,
                               llvm::MCAsmParser& parser) const {
#if LLVM_VERSION_MAJOR >= 23
  return std::unique_ptr<llvm::MCTargetAsmParser>(
      target.createMCAsmParser(subtarget, parser, *instructions));
#else
  return std::unique_ptr<llvm::MCTargetAsmParser>(
      target.createMCAsmParser(subtarget, parser, *instructions, options));
#endif
}

std::unique_ptr<llvm::MCSubtargetInfo>
LlvmTarget::createSubtarget(const Processor& processor, llvm::StringRef features,
                            const llvm::Triple* otherTriple) const {
  const llvm::StringRef name = isKnownToLlvm(processor) ? processor.name : processor.encodedAs;
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      target.createMCSubtargetInfo(otherTriple != nullptr ? *otherTriple : triple, name, features));
}

} // namespace gcnregs::isa
