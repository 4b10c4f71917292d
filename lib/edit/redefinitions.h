#pragma once

#include "annotate/name_moves.h"
#include "input/module.h"

namespace gcnregs::edit {

/// The `annotate::Reassembler` of a source.
struct Redefiner {
  std::shared_ptr<const Code>
  operator()(std::span<const annotate::Redefinition> redefinitions) const;

  input::Module& module;
  isa::DecoderPool& decoders;
};

} // namespace gcnregs::edit
