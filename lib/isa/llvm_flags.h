#pragma once

// LLVM records an opcode's encoding family and other properties as target-specific flag bits, whose
// positions differ between releases. This header only names the flags. opcode.cpp maps each name to
// its mask through a table that is generated during the build.

#include <cstddef>
#include <cstdint>

namespace gcnregs::isa {

/// The bits of `MCInstrDesc::TSFlags` that gcnregs uses (SIInstrFlags in LLVM's SIDefines.h). The
/// bits move between releases, so tools/derive_tables finds them during the build.
enum class LlvmFlag : std::uint8_t {
  Valu,
  Sop1,
  Sop2,
  Sopc,
  Sopk,
  Sopp,
  Smrd,
  Vop1,
  Vop2,
  Vopc,
  Vop3,
  Vop3p,
  Sdwa,
  Dpp,
  Mubuf,
  Mtbuf,
  Mimg,
  Vimage,
  Vsample,
  Export,
  Flat,
  FlatGlobal,
  FlatScratch,
  Ds,
  Mai,
  Wmma,
  Swmmac,
  Transcendental,
  Dot,
  AtomicReturns,
  AtomicReturnsNothing,
};

constexpr std::size_t kLlvmFlagCount = static_cast<std::size_t>(LlvmFlag::AtomicReturnsNothing) + 1;

} // namespace gcnregs::isa
