#pragma once

#include "analysis/names/name_events.h"

namespace gcnregs::analysis {

/// A register that is read under one name, after a write under another has replaced its value.
struct Clobber {
  NameEvent read;
  NameEvent write;
};

/// A name that is read with no write of its own in a register that has another name, while an
/// argument that was loaded has no name at all.
struct StrayName {
  NameEvent read;
  NameId owner = NameId::None;
  NameEvent nameless;
};

/// An analysis: the first clobber of each name in each register.
struct Clobbers : std::vector<Clobber> {
  explicit Clobbers(const Function& function);

  std::optional<StrayName> stray;
};

} // namespace gcnregs::analysis
