#pragma once

#include "gcnregs/check.h"

#include <span>

namespace gcnregs::input {

/// The devices that the user gave for one reading of a source.
struct TargetRequest {
  std::optional<Target> device;   ///< This device overrides the target that the source states.
  std::optional<Target> fallback; ///< This device is used if there is no other target.
  unsigned waveSize = 0;
  bool wantsAllLines = false; ///< `Module::linesOf` will be asked about every instruction.

  /// Returns `device` if it is set, else the source's `stated` target, else `fallback`. Features
  /// that `device` leaves open, such as XNACK, are taken from `stated`.
  [[nodiscard]] std::optional<Target> combinedWith(const std::optional<Target>& stated) const;
};

struct TargetChoice {
  Target target;
  bool isWanted = true; ///< False if `--device` leaves the code out.
  /// A note for the user if the file did not settle the target, or empty.
  std::string assumption = {};
};

/// Picks one of the targets that a binary may be for. An empty list means that the binary may be
/// for any target. Throws `Error` if the user has to name the device.
TargetChoice chooseTarget(std::span<const Target> candidates, const Options& options);

} // namespace gcnregs::input
