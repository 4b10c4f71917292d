#pragma once

#include "input/listing/parser.h"
#include "input/target_choice.h"
#include "isa/decoder.h"

namespace gcnregs::input::listing {

/// Chooses the target of a listing, which names at most a GPU generation. Among the devices that
/// the user and that generation allow, this picks the one whose decoder agrees best with the listed
/// mnemonics. Throws `Error` if there is no device to try, or if no device agrees well enough.
TargetChoice chooseTarget(const Listing& listing, const Options& options,
                          isa::DecoderPool& decoders);

/// The wave size that these instructions are spelled for; 0 if they do not show it.
unsigned waveSizeOf(std::span<const ListedInstruction> instructions);

} // namespace gcnregs::input::listing
