#pragma once

#include "analysis/dataflow/def_use.h"
#include "annotate/source_view.h"

namespace gcnregs::annotate {

/// Says what a register of a compiled kernel holds, in the terms of its source.
class VariableFinder {
public:
  VariableFinder(const AnnotatedCode& code, const analysis::DefUse& history, SourceView& view)
      : code(code), history(history), view(view) {}

  /// Returns the variable that a register holds at a point. If the value belongs to no variable,
  /// the result has no name and gives the line that computed the value, or line 0 if that is not
  /// known.
  input::Variable variableAt(analysis::Point point, isa::Registers reg);

  /// Returns the spill or reload at a site, or null if the instruction is neither.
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

/// Returns the variable that a line assigns to, such as "acc" in `acc[i].x += y;`. The result is
/// empty if the line assigns nothing.
llvm::StringRef assignedName(llvm::StringRef line);

} // namespace gcnregs::annotate
