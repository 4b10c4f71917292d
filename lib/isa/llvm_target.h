#pragma once

#include "gcnregs/device/processor.h"

#include <llvm/MC/MCTargetOptions.h>
#include <llvm/TargetParser/Triple.h>

#include <memory>

namespace llvm {
class MCAsmInfo;
class MCInstrInfo;
class MCRegisterInfo;
class MCSubtargetInfo;
class Target;
} // namespace llvm

namespace gcnregs::isa {

/// LLVM's constant tables for AMDGPU, set up on first use.
class LlvmTarget {
public:
  static const LlvmTarget& get();

  [[nodiscard]] std::unique_ptr<llvm::MCAsmInfo> createAsmInfo() const;
  [[nodiscard]] std::unique_ptr<llvm::MCSubtargetInfo>
  createSubtarget(const Processor& processor, llvm::StringRef features,
                  const llvm::Triple* otherTriple = nullptr) const;

  const llvm::Triple triple;
  const llvm::MCTargetOptions options;
  const llvm::Target& target;
  const std::unique_ptr<const llvm::MCRegisterInfo> registers;
  const std::unique_ptr<const llvm::MCInstrInfo> instructions;

private:
  LlvmTarget();
};

/// The subtarget feature that selects a wave size.
constexpr llvm::StringRef waveSizeFeature(unsigned waveSize) {
  return waveSize == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
}

} // namespace gcnregs::isa
