// Obtains LLVM's stack of macro calls by having the parser emit an empty note, because LLVM shows
// the stack only in the notes that follow a diagnostic. For each note LLVM searches all buffers,
// and every expansion adds a buffer. To keep this fast, the parser is lent a source manager that
// holds only the stretches of text in which an open call can lie.

#include "input/assembly/macro_stack.h"

#include <llvm/MC/MCParser/MCAsmParser.h>

namespace gcnregs::input {

llvm::SourceMgr MacroStack::candidates() {
  llvm::SourceMgr views;
  auto add = [&](llvm::StringRef text) {
    views.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "", false), {});
  };
  // LLVM counts all the lines of the stretch that holds a call. So the stretches start short near
  // the parser's last position, and grow from there.
  for (const Position position : open) {
    llvm::StringRef rest = sources.textFrom(position);
    for (size_t size = 256; !rest.empty(); rest = rest.substr(size), size *= 8)
      add(rest.take_front(size));
  }
  while (knownBuffers < sources.manager().getNumBuffers())
    add(sources.textFrom({++knownBuffers, 0}));
  // LLVM crashes if it finds no buffer for a call, so the text that the parser has already passed
  // is added last, as a fallback.
  for (const Position position : open)
    add(sources.textFrom({position.buffer, 0}));
  return views;
}

std::vector<Position> MacroStack::callsAt(Position statement) {
  parser.printPendingErrors();
  std::vector<llvm::SMLoc> notes;
  llvm::SourceMgr lent = candidates();
  lent.setDiagHandler(
      [](const llvm::SMDiagnostic& note, void* found) {
        if (note.getLoc().isValid())
          static_cast<std::vector<llvm::SMLoc>*>(found)->push_back(note.getLoc());
      },
      &notes);
  std::swap(sources.manager(), lent);
  parser.Note({}, "");
  std::swap(sources.manager(), lent);

  std::vector<Position> calls;
  calls.reserve(notes.size());
  for (const llvm::SMLoc note : notes)
    calls.push_back(sources.positionOf(note));
  open = calls;
  open.push_back(statement);
  for (size_t index = 0; index < open.size(); ++index)
    if (const llvm::SMLoc includer = sources.manager().getParentIncludeLoc(open[index].buffer);
        includer.isValid())
      open.push_back(sources.positionOf(includer));
  return calls;
}

} // namespace gcnregs::input
