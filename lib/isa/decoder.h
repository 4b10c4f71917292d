#pragma once

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"
#include "model/code.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace gcnregs::isa {

/// Decodes machine code for one processor and wave size. LLVM decodes each `Form` only once. The
/// decoder owns the forms, so its instructions must not outlive it.
class Decoder {
public:
  Decoder(const Processor& processor, unsigned waveSize);
  ~Decoder();

  /// Decodes the instruction at `offset`. Invalid bytes give an instruction with
  /// `Property::NotUnderstood`.
  Instruction decode(Bytes bytes, Offset offset = 0);

  /// Decodes straight-line code from `offset` and appends it to `instructions`. Stops after an
  /// instruction whose flow is not `Flow::Next` or whose size is unknown, and before any
  /// instruction that starts at or after `end`.
  void decodeRun(Bytes bytes, Offset offset, Offset end, std::vector<Instruction>& instructions);

  /// Like `decode`, but hands LLVM the exact bytes, with no fields cleared. This is slower, and is
  /// the reference that `decode` is tested against.
  Instruction decodeWhole(Bytes bytes, Offset offset = 0);

  /// Gives the instruction the meaning that it has under these modes: its real VGPR numbers, and
  /// the queues that it enters.
  void applyModes(Instruction& instruction, WaveModes modes);

  std::string print(Bytes bytes);

  /// Whether two instructions are the same but for the registers that they name.
  bool differOnlyInRegisters(Bytes left, Bytes right);

  /// The number of forms that this decoder has cached.
  [[nodiscard]] size_t size() const;

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation;
};

/// Holds one decoder for each processor and wave size, created on first use.
class DecoderPool {
public:
  Decoder& get(const Processor& processor, unsigned waveSize);

  /// Destroys decoders if together they cache too many forms. Call this only when no decoder or
  /// decoded instruction is in use.
  void trim();

private:
  std::map<std::pair<const Processor*, unsigned>, Decoder> decoders;
  /// The processor last passed to `get`. `trim` drops this processor's decoders last.
  const Processor* latest = nullptr;
};

} // namespace gcnregs::isa
