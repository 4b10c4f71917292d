#pragma once

// In assembly source that names registers by symbols, finds where two names for one register
// overwrite each other's values.

#include "analysis/names/name_events.h"

namespace gcnregs::analysis {

/// A register is read under one name, after a write under another name has replaced its value.
struct Clobber {
  NameEvent read;
  NameEvent write;
};

/// A sign that a name has the wrong register number. `read` uses a name that nothing has written,
/// in a register that belongs to the name `owner`. Meanwhile `nameless` loads an argument into a
/// register for which there is no name.
struct StrayName {
  NameEvent read;
  NameId owner = NameId::None;
  NameEvent nameless;
};

/// The first clobbered read of each name in each register of a function. Get the list with
/// `Function::cached`.
struct Clobbers : std::vector<Clobber> {
  explicit Clobbers(const Function& function);

  std::optional<StrayName> stray;
};

} // namespace gcnregs::analysis
