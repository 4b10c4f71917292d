#pragma once

// The distances and cures of the rows in hazard_table.cpp that are no plain number.

#include "isa/hazards.h"

namespace gcnregs::isa::distances {

unsigned afterWideStore(const Pair& pair);
unsigned afterSetreg(const Pair& pair);
unsigned afterDot(const Pair& pair);

unsigned beforeMatrix(const Pair& pair);
unsigned sameSum(const Pair& pair);
unsigned otherShape(const Pair& pair);
unsigned overlappingSum(const Pair& pair);
unsigned resultAsFactor(const Pair& pair);
unsigned resultRead(const Pair& pair);
unsigned resultWritten(const Pair& pair);
unsigned sumWritten(const Pair& pair);
unsigned loadOverMatrix(const Pair& pair);
unsigned afterAgprWrite(const Pair& pair);

unsigned acrossBranch(const Pair& pair);
unsigned beforePermute(const Pair& pair);
unsigned acrossExecWrite(const Pair& pair);
unsigned afterMaskWrite(const Pair& pair);
unsigned afterSgprRewrite(const Pair& pair);
unsigned afterWmma(const Pair& pair);

bool waitsForNothingInFlight(const Pair& pair);
bool followsScalarLoad(const Pair& pair);
bool writesSgprInValu(const Pair& pair);
bool drainsMemory(const Pair& pair);
bool drainsValu(const Pair& pair);
bool drainsScalarWrites(const Pair& pair);

} // namespace gcnregs::isa::distances
