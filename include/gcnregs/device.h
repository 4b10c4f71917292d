#pragma once

// Includes all headers of the device library, which has the names, limits and occupancy of AMD
// GPUs. Its CMake target is gcnregs::device, and it links without LLVM.

#include "gcnregs/device/architecture.h"
#include "gcnregs/device/feature.h"
#include "gcnregs/device/limits.h"
#include "gcnregs/device/native.h"
#include "gcnregs/device/occupancy.h"
#include "gcnregs/device/processor.h"
#include "gcnregs/device/target.h"
#include "gcnregs/error.h"
