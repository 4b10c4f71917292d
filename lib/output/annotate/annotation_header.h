#pragma once

// The lines that stand above an annotated kernel: why it needs its registers, and what to change.

#include "model/annotation.h"

#include <functional>

namespace gcnregs::output {

/// How the text refers to a row: "line 12", or "k+0x1c".
using RowNamer = std::function<std::string(unsigned row)>;

/// Their number does not depend on `nameRow`.
std::vector<std::string> headerOf(const Annotation& annotation, const RowNamer& nameRow);

/// "attention.hip:12".
std::string placeOf(const SourceLine& line);

/// What it takes to win a wave, as sentences. None if the peak does not allow one.
std::vector<std::string> adviceOf(const Annotation& annotation);

/// Says what a compiled kernel keeps in scratch besides spills. It is empty if there is nothing
/// else.
std::string describeScratch(const Annotation& annotation);

} // namespace gcnregs::output
