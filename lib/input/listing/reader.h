#pragma once

#include "input/listing/parser.h"
#include "input/module.h"

#include <memory>

namespace gcnregs::input {

/// The module refers to the text. `waveSize` is for code that does not show one; 0 takes the
/// default. Throws `Error` if an encoding is cut off.
std::unique_ptr<Module> readListing(listing::Listing listing, const SourceText& text,
                                    const Target& target, unsigned waveSize,
                                    isa::DecoderPool& decoders);

} // namespace gcnregs::input
