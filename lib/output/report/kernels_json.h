#pragma once

// The report on kernels as JSON. docs/formats.md describes the keys, which may be added to, but
// never removed or changed.

#include "output/findings/findings_json.h"

namespace gcnregs::output {

/// These two write keys into the open object.
void writeLive(JsonWriter& json, const Live& live);
void writeKernel(JsonWriter& json, const KernelReport& kernel);

/// The summaries count all kernels, and not only those that are `shown`.
void writeKernelsJson(llvm::raw_ostream& out, const Result& result,
                      std::span<const KernelReport> shown);

} // namespace gcnregs::output
