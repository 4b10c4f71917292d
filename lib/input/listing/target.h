#pragma once

#include "input/listing/parser.h"
#include "input/target_choice.h"
#include "isa/decoder.h"

namespace gcnregs::input::listing {

/// A listing names at most a generation. Of the devices that the user or that name allow, this
/// picks the one whose decoder agrees best with the mnemonics. Throws `Error` if there is no
/// device to try, or if the words mean something else on each.
TargetChoice chooseTarget(const Listing& listing, const Options& options,
                          isa::DecoderPool& decoders);

/// The wave size that these instructions are spelled for; 0 if they do not show it.
unsigned waveSizeOf(std::span<const ListedInstruction> instructions);

} // namespace gcnregs::input::listing
