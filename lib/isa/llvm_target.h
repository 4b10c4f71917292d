#pragma once

#include "gcnregs/device/processor.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/TargetParser/Triple.h>

#include <memory>
#include <optional>

namespace llvm {
class MCAsmInfo;
class MCAsmParser;
class MCContext;
class MCInstrInfo;
class MCRegisterInfo;
class MCSubtargetInfo;
class MCTargetAsmParser;
class SourceMgr;
class Target;
} // namespace llvm

namespace gcnregs::isa {

constexpr unsigned kLlvmVersion = LLVM_VERSION_MAJOR;

/// Whether the linked LLVM knows the processor by name. For an unknown processor, LLVM is set up
/// for `Processor::encodedAs` instead.
bool isKnownToLlvm(const Processor& processor);

/// If the linked LLVM cannot decode the processor's instructions, returns a message that names the
/// LLVM version needed.
std::optional<std::string> obstacleToDecoding(const Processor& processor);

/// LLVM's constant tables for AMDGPU, set up on first use. Its functions hide where the releases
/// of LLVM differ.
class LlvmTarget {
public:
  static const LlvmTarget& get();

  /// The description of the assembly dialect that LLVM's lexer needs.
  [[nodiscard]] const llvm::MCAsmInfo& syntax() const;
  [[nodiscard]] std::unique_ptr<llvm::MCAsmInfo> createAsmInfo() const;
  [[nodiscard]] std::unique_ptr<llvm::MCSubtargetInfo>
  createSubtarget(const Processor& processor, llvm::StringRef features,
                  const llvm::Triple* otherTriple = nullptr) const;
  [[nodiscard]] std::unique_ptr<llvm::MCContext>
  createContext(const llvm::MCAsmInfo& asmInfo, const llvm::MCSubtargetInfo& subtarget,
                const llvm::SourceMgr* sources = nullptr) const;
  [[nodiscard]] std::unique_ptr<llvm::MCTargetAsmParser>
  createTargetParser(const llvm::MCSubtargetInfo& subtarget, llvm::MCAsmParser& parser) const;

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

/// From gfx11 on, an operand of 16 bits is a half of a VGPR, such as v1.h. Without this feature,
/// LLVM spells it v1, and decodes the bit for the high half as part of the register's number.
constexpr llvm::StringRef kTrue16Feature = "real-true16";

} // namespace gcnregs::isa
