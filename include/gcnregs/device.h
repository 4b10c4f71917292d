#pragma once

// The whole device library. It links without LLVM, as gcnregs::device.

#include "gcnregs/device/architecture.h"
#include "gcnregs/device/feature.h"
#include "gcnregs/device/limits.h"
#include "gcnregs/device/native.h"
#include "gcnregs/device/occupancy.h"
#include "gcnregs/device/processor.h"
#include "gcnregs/device/target.h"
#include "gcnregs/error.h"
