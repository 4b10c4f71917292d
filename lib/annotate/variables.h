#pragma once

#include "analysis/dataflow/def_use.h"
#include "annotate/source_view.h"

namespace gcnregs::annotate {

/// Says what a register of a compiled kernel holds, in the terms of its source.
class VariableFinder {
public:
  VariableFinder(const AnnotatedCode& code, const analysis::DefUse& history, SourceView& view)
      : code(code), history(history), view(view) {}

  /// A value that is no variable has no name, and the line that made it. That may be 0 too.
  input::Variable variableAt(analysis::Point point, isa::Registers reg);

  /// Null unless the instruction spills or reloads.
  [[nodiscard]] const analysis::SpillSite* spillAt(analysis::Site site) const;

private:
  /// A register, and an instruction that reads or writes it.
  struct Access {
    analysis::Site site;
    isa::Registers reg;
  };

  std::vector<Access> sourcesOf(Access write);
  std::vector<Access> writesBehind(analysis::Point point, isa::Registers reg);
  bool leavesItsLine(Access write);
  std::optional<input::Variable> assignedBy(Access write);

  const AnnotatedCode& code;
  const analysis::DefUse& history;
  SourceView& view;
};

/// The variable that a line assigns to: "acc" in `acc[i].x += y;`. Empty if there is none.
llvm::StringRef assignedName(llvm::StringRef line);

} // namespace gcnregs::annotate
