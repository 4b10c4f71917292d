#pragma once

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"
#include "model/code.h"

#include <map>
#include <memory>
#include <string>

namespace gcnregs::isa {

/// Decodes for one processor and wave size. Real code repeats itself, so each encoding is
/// decoded once. Instructions live as long as their decoder.
class Decoder {
public:
  Decoder(const Processor& processor, unsigned waveSize);
  ~Decoder();

  /// The instruction at the start of `bytes`. It may be one that is not `understood`.
  const Instruction& decode(Bytes bytes);

  /// The same instruction as it acts under a setting of `s_set_vgpr_msb`.
  const Instruction* withBanks(const Instruction* instruction, VgprBanks banks);

  std::string print(Bytes bytes);

  /// The number of instructions held.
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
