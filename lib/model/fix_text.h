#pragma once

#include "gcnregs/model/finding.h"

namespace gcnregs {

/// Says what a fix writes, as in "insert s_waitcnt vmcnt(0)" or "write .amdhsa_next_free_vgpr 10".
std::string describe(const Fix& fix);

} // namespace gcnregs
