#pragma once

#include "analysis/cfg/analysis.h"

#include <string>

namespace gcnregs::test {

/// The bytes that LLVM's assembler makes of some lines. None if it rejects them.
std::vector<std::uint8_t> assembled(const Processor& processor, const std::string& text,
                                    unsigned waveSize = 0);

/// A few lines of code, analysed as a kernel. A semicolon ends a line.
class Snippet {
public:
  Snippet(std::string_view processor, std::string text, unsigned waveSize = 64);

  [[nodiscard]] const analysis::Function& body() const { return *analysis.body; }
  [[nodiscard]] const isa::Instruction& operator[](size_t index) const {
    return body().instructions.at(index);
  }

  [[nodiscard]] analysis::Site site(size_t index) const { return {&body(), &(*this)[index]}; }

private:
  std::vector<std::uint8_t> bytes;
  Code code;
  isa::DecoderPool decoders;
  analysis::Analyzer analyzer{decoders};

public:
  Kernel kernel;
  analysis::Analysis analysis;
};

/// The operands, as in "w:v1 m:v2.h r:s[0:1] r:(vcc)": written, merged or read, and implicit.
std::string operandsOf(const isa::Instruction& instruction);

} // namespace gcnregs::test
