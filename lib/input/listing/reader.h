#pragma once

#include "input/listing/parser.h"
#include "input/module.h"

#include <memory>

namespace gcnregs::input {

/// Turns a parsed listing into a module that refers to `text`. `waveSize` overrides the wave size
/// that the instructions suggest, unless it is 0 or a shader states its own. Throws `Error` if an
/// encoding is cut off.
std::unique_ptr<Module> readListing(listing::Listing listing, const SourceText& text,
                                    const Target& target, unsigned waveSize,
                                    isa::DecoderPool& decoders);

} // namespace gcnregs::input
