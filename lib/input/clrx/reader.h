#pragma once

#include "input/assembly/source.h"
#include "isa/decoder.h"

namespace gcnregs::input {

/// Whether a line starts with a directive that only CLRX has.
bool isClrxSource(llvm::StringRef text);

/// Like `readSource`, for a source in CLRX's dialect.
SourceResult readClrxSource(llvm::StringRef text, const std::string& name, const Options& options,
                            const TargetRequest& request, isa::DecoderPool& decoders);

} // namespace gcnregs::input
