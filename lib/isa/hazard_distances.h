#pragma once

// The functions that rows of hazard_table.cpp use where a constant is not enough. An `unsigned`
// function gives the distance that a pair needs, or 0 for no hazard. A `bool` function tells
// whether the pair's second instruction arms, disarms or ends the hazard.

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
unsigned afterSgprRewrite(const Pair& pair);
unsigned afterWmma(const Pair& pair);
unsigned afterTranscendental(const Pair& pair);
unsigned acrossDoubleMatrix(const Pair& pair);
unsigned beforeDenormMode(const Pair& pair);
unsigned beforeParameterLoad(const Pair& pair);
unsigned unlessItWaitsForSources(const Pair& pair);
unsigned beforeScratchBase(const Pair& pair);

bool usesAsMask(const Pair& pair);
bool evictsMask(const Pair& pair);
bool readsPairInValu(const Pair& pair);

bool waitsForNothingInFlight(const Pair& pair);
bool followsScalarLoad(const Pair& pair);
bool writesSgprInValu(const Pair& pair);
bool drainsMemory(const Pair& pair);
bool drainsValu(const Pair& pair);
bool drainsScalarWrites(const Pair& pair);
bool writesWholeVcc(const Pair& pair);
bool restoresVccz(const Pair& pair);
bool waitsForAnything(const Pair& pair);
bool accessesMemory(const Pair& pair);
bool releasesMemorySources(const Pair& pair);
bool endsTranslations(const Pair& pair);
bool writesAnySgpr(const Instruction& instruction);

} // namespace gcnregs::isa::distances
