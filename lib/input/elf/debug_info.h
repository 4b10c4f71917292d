#pragma once

#include "gcnregs/model/finding.h"
#include "model/code.h"

#include <memory>
#include <vector>

namespace gcnregs::input {

/// The DWARF of a code object. It only adds to findings, so damage in it just means no lines.
class DebugInfo {
public:
  explicit DebugInfo(Bytes object);
  ~DebugInfo();

  /// The line that an instruction was compiled from, then those that it was inlined at.
  std::vector<Note> linesAt(unsigned section, std::uint64_t address);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace gcnregs::input
