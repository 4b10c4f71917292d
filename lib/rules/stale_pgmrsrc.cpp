// stale-pgmrsrc: a CLRX source gives both register counts and a raw .pgmrsrc1, whose count fields
// the assembler ORs into those counts. The rule compares the allocation with the one that the
// counts alone would give.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {

Diagnostics stalePgmrsrc(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor || !kernel.beforeRsrc1)
    return {};
  Descriptor plain = *kernel.descriptor;
  plain.vgprs = kernel.beforeRsrc1->vgprs;
  plain.sgprs = kernel.beforeRsrc1->sgprs;
  const RegisterCounts meant = analysis::allocationOf(kernel, plain);
  const RegisterCounts given = analysis::allocationOf(kernel, *kernel.descriptor);
  if (given.vgprs == meant.vgprs && given.sgprs == meant.sgprs)
    return {};
  const bool isVector = given.vgprs != meant.vgprs;
  return {{Field::Rsrc1,
           {isVector ? "vgprs" : "sgprs", isVector ? given.vgprs : given.sgprs,
            isVector ? meant.vgprs : meant.sgprs},
           formatted("is allocated {} {} rather than {}, because bits of .pgmrsrc1 are ORed into "
                     "its count; clear the low 10 bits",
                     isVector ? given.vgprs : given.sgprs, isVector ? "VGPRs" : "SGPRs",
                     isVector ? meant.vgprs : meant.sgprs),
           {{isVector ? Field::Vgprs : Field::Sgprs,
             isVector ? statedVgprs(kernel, plain) : statedSgprs(kernel, plain)}}}};
}

} // namespace gcnregs::rules
