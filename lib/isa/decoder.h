#pragma once

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"
#include "model/code.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace gcnregs::isa {

/// Decodes for one processor and wave size. Each form is decoded by LLVM once, and lives as long as
/// its decoder.
class Decoder {
public:
  Decoder(const Processor& processor, unsigned waveSize);
  ~Decoder();

  /// The instruction at `offset`, which may be one that is not understood.
  Instruction decode(Bytes bytes, Offset offset = 0);

  /// Appends instructions from `offset` on, up to the first whose flow is not `Flow::Next` or whose
  /// size is unknown, and none that starts at or after `end`.
  void decodeRun(Bytes bytes, Offset offset, Offset end, std::vector<Instruction>& instructions);

  /// As `decode`, but LLVM sees these very bytes. It is slower, and is what `decode` is tested by.
  Instruction decodeWhole(Bytes bytes, Offset offset = 0);

  /// Makes an instruction act as it does under a setting of `s_set_vgpr_msb`.
  void applyBanks(Instruction& instruction, VgprBanks banks);

  std::string print(Bytes bytes);

  /// Whether two instructions are the same but for the registers that they name.
  bool differOnlyInRegisters(Bytes left, Bytes right);

  /// The number of forms held.
  [[nodiscard]] size_t size() const;

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation;
};

/// The decoders that have been needed so far.
class DecoderPool {
public:
  Decoder& get(const Processor& processor, unsigned waveSize);

  /// Bounds the memory held. Call it only when no decoder or instruction is in use.
  void trim();

private:
  std::map<std::pair<const Processor*, unsigned>, Decoder> decoders;
  const Processor* latest = nullptr; ///< Its decoders are the last to go.
};

} // namespace gcnregs::isa
