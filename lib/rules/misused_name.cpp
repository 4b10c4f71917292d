// misused-name: a name such as v_tile, whose prefix announces a register file, is used in another
// file or as a plain number. A prefix is only a habit, so a use is reported only if the kernel also
// uses the same name in the announced file.

#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::Function;
using isa::RegisterFile;

/// The register file that the prefix of a name such as v_tile, sTemp or vgprA announces. The result
/// is empty if the name has no such prefix.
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

Diagnostic reportMisuse(const Subject& subject, const Spelling& use, NameId proper) {
  const Name& name = subject.kernel.code->names[use.name];
  const RegisterFile file = *fileAnnouncedBy(name.text);
  const std::string message =
      use.file == Spelling::kConstant
          ? formatted("uses {0} as the number {1}, though it names a register; write {2}[{0}]",
                      name.text, subject.kernel.code->names[proper].value, letterOf(file))
          : formatted("has {1}[{0}], though {0} names {2}; write {3}[{0}], or use another name",
                      name.text, use.file, file == RegisterFile::Sgpr ? "an SGPR" : "a VGPR",
                      letterOf(file));
  return {.anchor = use.offset,
          .cause = {use.file == Spelling::kConstant ? "as-constant" : "in-other-file",
                    use.file == Spelling::kConstant ? name.text
                                                    : formatted("{}[{}]", use.file, name.text)},
          .message = message,
          .notes = {definitionOf(subject, proper, file)},
          .change = respelling(
              use.offset, {.name = name.text, .oldFile = use.file, .newFile = letterOf(file)})};
}

} // namespace

Diagnostics misusedName(const Subject& subject) {
  const Names& names = subject.kernel.code->names;
  if (names.spellings.empty())
    return {};
  // The names that the code uses in the register file which they announce. A name can be defined
  // more than once, so the key is its first definition, and the value is a definition so used.
  std::map<NameId, NameId> proper;
  std::vector<const Spelling*> doubtful;
  for (const Function* function : subject.analysis.functions) {
    // Code that indexes registers needs their numbers, so it may use a name as a plain number.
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
  return reportByCause(
      subject, doubtful,
      [&](const Spelling* use) { return std::pair(names[use->name].first, use->file); },
      [&](const Spelling* use) {
        return reportMisuse(subject, *use, proper[names[use->name].first]);
      });
}

} // namespace gcnregs::rules
