#pragma once

// The report on kernels as JSON. docs/formats.md describes the keys, which may be added to, but
// never removed or changed.

#include "output/findings/findings_json.h"

namespace gcnregs::output {

/// `writeLive` and `writeKernel` add keys to the JSON object that is currently open.
void writeLive(JsonWriter& json, const Live& live);
void writeKernel(JsonWriter& json, const KernelReport& kernel);

/// Writes the report. Only the kernels in `shown` are listed, but the summaries count all kernels
/// of `result`.
void writeKernelsJson(llvm::raw_ostream& out, const Result& result,
                      std::span<const KernelReport> shown);

} // namespace gcnregs::output
