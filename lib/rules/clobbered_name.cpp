// clobbered-name: two names of a source stand for one register, and a write under one name destroys
// a value that is later read under the other. analysis/names/clobbers.h finds such pairs in each
// function. The rule gives one finding for each pair of names.

#include "analysis/names/clobbers.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::rules {
namespace {

using analysis::Clobber;
using analysis::Function;

/// Whether the name that is written looks like a field of the name that is read, as s_buffer_size
/// is a field of s_buffer. Such names share a register on purpose.
bool isField(const Clobber& clobber, const Names& names) {
  const Name& whole = names[clobber.read.name];
  return clobber.read.reg.first != whole.value &&
         names[clobber.write.name].text.starts_with(whole.text + "_");
}

Diagnostic reportClobber(const Subject& subject, const Clobber& clobber) {
  const auto& [read, write] = clobber;
  const Name& lost = subject.kernel.code->names[read.name];
  const Name& other = subject.kernel.code->names[write.name];
  Diagnostic diagnostic{
      read.instruction->offset,
      {overlapOf(subject.kernel.code->names, read.name, write.name), nameOf(read.reg)},
      formatted(
          "reads {} after a write of {} has overwritten it; give one of the two another register",
          spelledName(lost, read.reg), relativeName(other, read.reg)),
      {{write.instruction->offset, formatted("{} overwrites {} here", spelledName(other, read.reg),
                                             relativeName(lost, read.reg))},
       definitionOf(subject, read.name, read.reg.file),
       definitionOf(subject, write.name, read.reg.file)}};
  if (other.value == read.reg.first && other.bases.empty())
    diagnostic.notes.back().message +=
        "; if both mean one value, define it as " + relativeName(lost, read.reg);
  return diagnostic;
}

Diagnostic reportStray(const Subject& subject, const analysis::StrayName& stray) {
  const auto& [read, owner, nameless] = stray;
  const Names& names = subject.kernel.code->names;
  return {read.instruction->offset,
          {"nameless-argument", nameOf(read.reg), nameOf(nameless.reg)},
          formatted("reads {}, which holds {}, while the argument in {} has no name; one of the "
                    "two may be meant for that",
                    spelledName(names[read.name], read.reg), relativeName(names[owner], read.reg),
                    nameOf(nameless.reg)),
          {{nameless.instruction->offset,
            formatted("this loads {}, and nothing reads it", nameOf(nameless.reg))},
           definitionOf(subject, read.name, read.reg.file),
           definitionOf(subject, owner, read.reg.file)}};
}

} // namespace

Diagnostics clobberedName(const Subject& subject) {
  const Names& names = subject.kernel.code->names;
  if (names.spellings.empty())
    return {};
  std::vector<Clobber> clobbers;
  Diagnostics diagnostics;
  for (const Function* function : subject.analysis.functions) {
    const auto& own = function->cached<analysis::Clobbers>();
    llvm::append_range(clobbers, own);
    if (own.stray)
      diagnostics.push_back(reportStray(subject, *own.stray));
  }
  std::ranges::stable_sort(clobbers, {},
                           [](const Clobber& clobber) { return clobber.read.instruction->offset; });
  std::set<std::pair<NameId, NameId>> causes;
  for (const Clobber& clobber : clobbers)
    if (!isField(clobber, names) &&
        causes.insert(std::minmax(names[clobber.read.name].root, names[clobber.write.name].root))
            .second)
      diagnostics.push_back(reportClobber(subject, clobber));
  return diagnostics;
}

} // namespace gcnregs::rules
