#pragma once

// The findings as JSON. docs/formats.md describes the keys, which may be added to, but never
// removed or changed.

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs {
class JsonWriter;
} // namespace gcnregs

namespace gcnregs::output {

/// `writeLocation`, `writeFinding` and `writeOutcome` add keys to the JSON object that is currently
/// open.
void writeLocation(JsonWriter& json, const Location& location);
void writeFinding(JsonWriter& json, const Finding& finding);
/// Writes the keys for everything in a result except its list of kernels.
void writeOutcome(JsonWriter& json, const Result& result);

void writeFindingsJson(llvm::raw_ostream& out, const Result& result);

} // namespace gcnregs::output
