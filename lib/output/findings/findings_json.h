#pragma once

// The findings as JSON. docs/formats.md describes the keys, which may be added to, but never
// removed or changed.

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs {
class JsonWriter;
} // namespace gcnregs

namespace gcnregs::output {

/// These three write keys into the open object.
void writeLocation(JsonWriter& json, const Location& location);
void writeFinding(JsonWriter& json, const Finding& finding);
/// The keys for all of a result but its kernels.
void writeOutcome(JsonWriter& json, const Result& result);

void writeFindingsJson(llvm::raw_ostream& out, const Result& result);

} // namespace gcnregs::output
