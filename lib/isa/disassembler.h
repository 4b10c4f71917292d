#pragma once

#include "isa/encoding.h"

#include <llvm/MC/MCInst.h>

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class MCAsmInfo;
class MCContext;
class MCDisassembler;
class MCInstPrinter;
class MCSubtargetInfo;
} // namespace llvm

namespace gcnregs::isa {

struct MachineInstruction {
  llvm::MCInst inst;
  unsigned size = 0;
};

/// LLVM's disassembler for one processor and wave size, guarded against input that would crash
/// LLVM.
class Disassembler {
public:
  /// Throws `Error` if the linked LLVM is too old for the processor.
  Disassembler(const Processor& processor, unsigned waveSize);
  ~Disassembler();

  /// Decodes the instruction at the start of `bytes`. Returns nothing if the instruction is invalid
  /// or truncated.
  [[nodiscard]] std::optional<MachineInstruction> decode(Bytes bytes) const;

  /// The first instruction of `bytes` as assembly text, or a `.long` of the first word if the bytes
  /// do not decode.
  std::string print(Bytes bytes);

  [[nodiscard]] const llvm::MCSubtargetInfo& target() const { return *subtarget; }

private:
  [[nodiscard]] std::optional<MachineInstruction> tryDecode(const Words& words) const;
  [[nodiscard]] std::optional<MachineInstruction> decodeWithConstant(Words words) const;

  const Processor& processor;
  std::unique_ptr<llvm::MCAsmInfo> asmInfo;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
  std::unique_ptr<llvm::MCInstPrinter> printer;
};

} // namespace gcnregs::isa
