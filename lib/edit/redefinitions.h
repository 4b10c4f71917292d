#pragma once

#include "annotate/name_moves.h"
#include "input/module.h"

namespace gcnregs::edit {

/// Returns the text of the value in the symbol definition that starts at `column`. The result is
/// empty if no definition starts there.
llvm::StringRef definedValueIn(llvm::StringRef line, unsigned column, Syntax syntax);

/// Whether two assemblies of a source have the same data, and tell the hardware the same about each
/// kernel. The code and the numbers of registers may differ.
bool hasSameSettings(const input::Module& before, const input::Module& after);

/// Implements `annotate::Reassembler` by editing the module's source and assembling it again.
struct Redefiner {
  std::shared_ptr<const Code>
  operator()(std::span<const annotate::Redefinition> redefinitions) const;

  input::Module& module;
  isa::DecoderPool& decoders;
};

} // namespace gcnregs::edit
