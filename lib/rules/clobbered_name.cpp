#include "analysis/names/clobbers.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnregs::rules {
namespace {

using analysis::Clobber;
using analysis::Function;
using isa::RegisterFile;

/// The file that a name such as v_tile, sTemp or vgprA announces.
std::optional<RegisterFile> fileAnnouncedBy(llvm::StringRef text) {
  const llvm::StringRef rest = text.drop_front();
  if (text.size() < 3 || (!rest.starts_with("_") && !rest.starts_with_insensitive("gpr") &&
                          (!llvm::isLower(text[0]) || !llvm::isUpper(rest[0]))))
    return std::nullopt;
  switch (llvm::toLower(text.front())) {
  case 'v': return RegisterFile::Vgpr;
  case 's': return RegisterFile::Sgpr;
  default: return std::nullopt;
  }
}

bool isOfFile(const Spelling& spelling, RegisterFile file) {
  return spelling.file != Spelling::kConstant &&
         (spelling.file == 's') == (file == RegisterFile::Sgpr);
}

/// Whether the names say that one is a field of the other, as s_buffer_size is of s_buffer.
bool isField(const Clobber& clobber, const Names& names) {
  const Name& whole = names[clobber.read.name];
  return clobber.read.reg.first != whole.value &&
         names[clobber.write.name].text.starts_with(whole.text + "_");
}

Draft draftClobber(const Subject& subject, const Clobber& clobber) {
  const auto& [read, write] = clobber;
  const Name& lost = subject.kernel.code->names[read.name];
  const Name& other = subject.kernel.code->names[write.name];
  Draft draft{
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
    draft.notes.back().message +=
        "; if both mean one value, define it as " + relativeName(lost, read.reg);
  return draft;
}

Draft draftStray(const Subject& subject, const analysis::StrayName& stray) {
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

Draft draftMisuse(const Subject& subject, const Spelling& use, NameId proper) {
  const Name& name = subject.kernel.code->names[use.name];
  const RegisterFile file = *fileAnnouncedBy(name.text);
  const std::string message =
      use.file == Spelling::kConstant
          ? formatted("uses {0} as the number {1}, though it names a register; write {2}[{0}]",
                      name.text, subject.kernel.code->names[proper].value, letterOf(file))
          : formatted("has {1}[{0}], though {0} names {2}; write {3}[{0}], or use another name",
                      name.text, use.file, file == RegisterFile::Sgpr ? "an SGPR" : "a VGPR",
                      letterOf(file));
  return {use.offset,
          {use.file == Spelling::kConstant ? "as-constant" : "in-other-file",
           use.file == Spelling::kConstant ? name.text : formatted("{}[{}]", use.file, name.text)},
          message,
          {definitionOf(subject, proper, file)}};
}

} // namespace

Drafts clobberedName(const Subject& subject) {
  const Names& names = subject.kernel.code->names;
  if (names.spellings.empty())
    return {};
  std::vector<Clobber> clobbers;
  Drafts drafts;
  for (const Function* function : subject.analysis.functions) {
    const auto& own = function->cached<analysis::Clobbers>();
    llvm::append_range(clobbers, own);
    if (own.stray)
      drafts.push_back(draftStray(subject, *own.stray));
  }
  std::ranges::stable_sort(clobbers, {},
                           [](const Clobber& clobber) { return clobber.read.instruction->offset; });
  std::set<std::pair<NameId, NameId>> causes;
  for (const Clobber& clobber : clobbers)
    if (!isField(clobber, names) &&
        causes.insert(std::minmax(names[clobber.read.name].root, names[clobber.write.name].root))
            .second)
      drafts.push_back(draftClobber(subject, clobber));
  return drafts;
}

Drafts misusedName(const Subject& subject) {
  const Names& names = subject.kernel.code->names;
  if (names.spellings.empty())
    return {};
  std::map<NameId, NameId> proper; // By first definition, one that is used for the announced file.
  std::vector<const Spelling*> doubtful;
  for (const Function* function : subject.analysis.functions) {
    // Code that indexes registers has good use for their numbers.
    const bool takesNumbers = function->has(isa::Property::IndexesRegisters);
    for (const analysis::Instructions range : function->ranges) {
      const auto first =
          std::ranges::lower_bound(names.spellings, range.front().offset, {}, &Spelling::offset);
      for (auto use = first; use != names.spellings.end() && use->offset <= range.back().offset;
           ++use) {
        const auto file =
            use->name != NameId::None ? fileAnnouncedBy(names[use->name].text) : std::nullopt;
        if (file && isOfFile(*use, *file))
          proper.try_emplace(names[use->name].first, use->name);
        else if (file && (use->file != Spelling::kConstant || !takesNumbers))
          doubtful.push_back(&*use);
      }
    }
  }
  std::erase_if(doubtful,
                [&](const Spelling* use) { return !proper.contains(names[use->name].first); });
  return draftByCause(
      subject, doubtful,
      [&](const Spelling* use) { return std::pair(names[use->name].first, use->file); },
      [&](const Spelling* use) {
        return draftMisuse(subject, *use, proper[names[use->name].first]);
      });
}

} // namespace gcnregs::rules
