#include "input/elf/debug_info.h"

#include "input/bytes.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace gcnregs::input {

struct DebugInfo::State {
  std::unique_ptr<llvm::MemoryBuffer> aligned;
  std::unique_ptr<llvm::object::ObjectFile> object;
  std::unique_ptr<llvm::DWARFContext> dwarf;
};

DebugInfo::DebugInfo(Bytes object) : state(std::make_unique<State>()) {
  state->aligned = alignedBuffer(object);
  if (llvm::errorToBool(
          llvm::object::ObjectFile::createELFObjectFile(*state->aligned).moveInto(state->object)))
    return;
  state->dwarf = llvm::DWARFContext::create(*state->object,
                                            llvm::DWARFContext::ProcessDebugRelocations::Process,
                                            nullptr, "", llvm::consumeError, llvm::consumeError);
}

DebugInfo::~DebugInfo() = default;

std::vector<Note> DebugInfo::linesAt(unsigned section, std::uint64_t address) {
  std::vector<Note> notes;
  if (!state->dwarf)
    return notes;
  const llvm::DIInliningInfo frames = state->dwarf->getInliningInfoForAddress(
      {address, section}, llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
  for (unsigned index = 0; index < frames.getNumberOfFrames(); ++index) {
    const llvm::DILineInfo& frame = frames.getFrame(index);
    if (frame.Line == 0)
      continue;
    Note& note = notes.emplace_back();
    note.message = index == 0 ? "compiled from here" : "inlined from a call here";
    note.location.file = frame.FileName;
    note.location.line = frame.Line;
    note.location.column = frame.Column;
  }
  return notes;
}

} // namespace gcnregs::input
