#include "rules/code_findings.h"

#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>

namespace gcnregs::rules {

std::string mnemonicOf(const Subject& subject, const isa::Instruction& instruction) {
  const std::string text =
      subject.analysis.decoder->print(subject.kernel.code->bytes.subspan(instruction.offset));
  llvm::StringRef mnemonic = llvm::StringRef(text).split(' ').first;
  for (const llvm::StringRef encoding : {"_e32", "_e64"})
    mnemonic.consume_back(encoding);
  return mnemonic.str();
}

bool isBeyondDoubt(analysis::Site site, isa::Registers registers) {
  const analysis::Function& function = *site.function;
  return (registers.file == isa::RegisterFile::Special ||
          !function.has(isa::Property::IndexesRegisters)) &&
         function.gap(analysis::Gap::UnknownBanks).count == 0 &&
         function.cached<analysis::SureBlocks>()[site.block()];
}

void draftCause(const Subject& subject, size_t places, llvm::function_ref<Draft(size_t)> draftAt,
                Drafts& drafts) {
  const size_t first = drafts.size();
  const size_t wanted =
      subject.wantsRepeats || subject.isSource ? places : std::min<size_t>(places, 2);
  for (size_t index = 0; index < wanted; ++index)
    drafts.emplace_back(draftAt(index)).isRepeat = index != 0;
  // A comment on the line of a note hides the finding, so then the note must not point elsewhere.
  if (places > 1)
    drafts[first].notes.push_back(
        {drafts[first + (subject.wantsRepeats ? 0 : 1)].anchor,
         formatted("the kernel has {} like this{}", counted(places - 1, "more place"),
                   subject.wantsRepeats ? "" : "; the next is here")});
  if (!subject.wantsRepeats && !subject.isSource)
    drafts.resize(first + 1);
}

const isa::Instruction& startOfClause(analysis::Site site) {
  constexpr unsigned kLongestClause = 64;
  const unsigned index = site.index();
  const unsigned first = site.function->blocks[site.block()].first;
  for (unsigned distance = 1; distance <= std::min(kLongestClause, index - first); ++distance)
    if (const isa::Instruction& earlier = site.function->instructions[index - distance];
        earlier.opcode().has(isa::Trait::StartsClause))
      return distance <= (earlier.immediate % kLongestClause) + 1 ? earlier : *site.instruction;
  return *site.instruction;
}

} // namespace gcnregs::rules
