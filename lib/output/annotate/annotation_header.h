#pragma once

// The lines that stand above an annotated kernel: why it needs its registers, and what to change.

#include "model/annotation.h"

#include <functional>

namespace gcnregs::output {

/// Returns the words by which a header refers to a row, such as "line 12" or "k+0x1c".
using RowNamer = std::function<std::string(unsigned row)>;

/// Returns the lines of a kernel's header. The number of lines does not depend on `nameRow`, so a
/// caller can count them before it knows the final line numbers.
std::vector<std::string> headerOf(const Annotation& annotation, const RowNamer& nameRow);

/// Returns the file's name and the line number, as in "attention.hip:12".
std::string placeOf(const SourceLine& line);

/// Returns sentences that say what to change so that more waves fit. There are none if the kernel's
/// peak allows no more waves.
std::vector<std::string> adviceOf(const Annotation& annotation);

/// Says what a compiled kernel keeps in scratch besides spills. Returns an empty string if it keeps
/// nothing else there.
std::string describeScratch(const Annotation& annotation);

} // namespace gcnregs::output
