#pragma once

// Makes the most used types of `analysis` and `isa` available without their namespaces.

#include "analysis/dataflow/def_use.h"
#include "analysis/liveness/liveness.h"

namespace gcnregs::annotate {

using analysis::Analysis;
using analysis::Block;
using analysis::BlockId;
using analysis::Function;
using analysis::FunctionLiveness;
using analysis::LiveAround;
using analysis::Peak;
using analysis::Site;
using isa::Instruction;
using isa::RegisterSet;
using isa::Slots;

} // namespace gcnregs::annotate
