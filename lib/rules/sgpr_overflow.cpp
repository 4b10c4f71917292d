// sgpr-overflow: the numbered SGPRs and the special pairs that the code uses do not fit into the
// wave's allocation together. If the source's count is right and only a special pair is not
// reserved, the finding points at the first use of that pair instead of at an SGPR.

#include "rules/support/common.h"
#include "rules/support/scalar_allocation.h"
#include "support/format.h"

namespace gcnregs::rules {

Diagnostics sgprOverflow(const Subject& subject) {
  const std::optional<SgprRoom> room = sgprRoomOf(subject);
  if (!room || subject.analysis.used.sgprs <= room->numbered())
    return {};
  const std::optional<Declared>& declared = subject.kernel.declared;
  const std::vector<Unreserved> unreserved = unreservedPairs(subject);
  Diagnostics diagnostics;
  if (declared && subject.analysis.used.sgprs <= declared->sgprs && !unreserved.empty()) {
    diagnostics = {
        {unreserved.front().firstUse,
         {"no-room", unreserved.front().name, room->allocated,
          formatted("s0-s{}", subject.analysis.used.sgprs - 1)},
         formatted("uses {}, but its {} allocated SGPRs leave no room for it above s0-s{}",
                   unreserved.front().name, room->allocated, subject.analysis.used.sgprs - 1)}};
  } else {
    const std::string rest = room->extraSgprs == 0
                                 ? "allocated"
                                 : formatted("free of the {} allocated, below {}", room->allocated,
                                             namesOf(room->extras));
    diagnostics = reportSgprsBeyond(subject, *room, room->numbered(), rest);
  }
  const Metadata& metadata = subject.kernel.metadata;
  for (Diagnostic& diagnostic : diagnostics) {
    for (const Unreserved& pair : unreserved)
      diagnostic.notes.push_back(pair.advice);
    noteStaleCount(subject.kernel, diagnostic, Field::MetadataSgprs, metadata.sgprsKey,
                   metadata.sgprs, subject.analysis.used.sgprs);
  }
  return diagnostics;
}

} // namespace gcnregs::rules
