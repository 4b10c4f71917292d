#pragma once

#include "annotate/name_moves.h"
#include "input/module.h"

namespace gcnregs::edit {

/// The value in the definition of a symbol that starts at a column of the line. It is empty if no
/// definition starts there.
llvm::StringRef definedValueIn(llvm::StringRef line, unsigned column, Syntax syntax);

/// Whether two assemblies of a source have the same data, and tell the hardware the same about each
/// kernel. The code and the numbers of registers may differ.
bool hasSameSettings(const input::Module& before, const input::Module& after);

/// The `annotate::Reassembler` of a source.
struct Redefiner {
  std::shared_ptr<const Code>
  operator()(std::span<const annotate::Redefinition> redefinitions) const;

  input::Module& module;
  isa::DecoderPool& decoders;
};

} // namespace gcnregs::edit
