// Finds the comments for gcnregs that lie in text which is never assembled.
//
// Neither LLVM nor the preprocessor tells which branches it takes. So a copy of the source gets a
// probe at the start of each branch that matters, and a run shows which probes are reached.

#include "input/assembly/branch_probe.h"

#include "input/included_files.h"
#include "support/format.h"
#include "support/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace gcnregs::input {
namespace {

/// The probe for a branch of the preprocessor. The preprocessor keeps it, and the assembler takes
/// it for a comment, so it may stand anywhere.
constexpr llvm::StringRef kPreprocessorProbe = "; gcnregs_probe ";

/// Tracks the conditionals, macros and repetitions that are open at a line. The assembler and the
/// preprocessor each have their own instance.
class OpenBlocks {
public:
  /// Opens or closes a block for the directive `word`. If the directive opens a block, `next` is
  /// the index of the block's first line.
  void follow(llvm::StringRef word, unsigned next) {
    const bool isElse = word.starts_with("else") || word.starts_with("elif");
    if (!starts.empty() &&
        (isElse || llvm::is_contained({"endif", "endm", "endmacro", "endr"}, word)))
      starts.pop_back();
    if (isElse || word.starts_with("if") ||
        llvm::is_contained({"macro", "rept", "rep", "irp", "irpc"}, word))
      starts.push_back(next);
  }

  /// Returns the index of the innermost open block's first line, or 0 outside any block.
  [[nodiscard]] unsigned innermost() const { return starts.empty() ? 0 : starts.back(); }

private:
  std::vector<unsigned> starts;
};

/// The key is the line that a probe precedes, and whether the probe is the preprocessor's.
using ProbesByLine = std::map<std::pair<unsigned, bool>, size_t>;

std::string withProbes(llvm::ArrayRef<llvm::StringRef> lines, const ProbesByLine& probes) {
  std::string text;
  auto probe = probes.begin();
  for (unsigned index = 0; index < lines.size(); ++index) {
    for (; probe != probes.end() && probe->first.first == index; ++probe)
      text += formatted(
          "{}{}\n", probe->first.second ? kPreprocessorProbe.str() : kProbeDirective.str() + " ",
          probe->second);
    text.append(lines[index]).push_back('\n');
  }
  return text;
}

} // namespace

std::string Probes::insertInto(const SourceText& file, bool isPreprocessed) {
  llvm::SmallVector<llvm::StringRef, 0> lines;
  file.text.split(lines, '\n');
  std::vector<bool> startsInComment;
  std::vector<std::string> code;
  // The preprocessor runs first, and to it a line that starts with `#` is no comment.
  CommentScanner scanner(Dialect::Llvm);
  for (llvm::StringRef line : lines) {
    startsInComment.push_back(scanner.isInBlockComment());
    line = line.ltrim();
    const bool isHash = isPreprocessed && !startsInComment.back() && line.consume_front("#");
    code.push_back((isHash ? "#" : "") + scanner.codeOf(line));
  }

  OpenBlocks ofAssembler;
  OpenBlocks ofPreprocessor;
  ProbesByLine probesByLine;
  auto addComment = [&](unsigned index, const OpenBlocks& blocks) {
    if (blocks.innermost() == 0)
      return;
    const auto [probe, isNew] =
        probesByLine.try_emplace({blocks.innermost(), &blocks == &ofPreprocessor}, comments.size());
    if (isNew)
      comments.emplace_back();
    comments[probe->second].emplace(file.name, index + 1);
  };
  for (unsigned index = 0; index < lines.size(); ++index) {
    if (lines[index].contains(kCommentPrefix)) {
      addComment(index, ofAssembler);
      addComment(index, ofPreprocessor);
    }
    llvm::StringRef statement = code[index];
    const bool isHash = statement.consume_front("#");
    statement = statementAt(statement, 1, Dialect::Llvm).mnemonic;
    if (!isHash && !statement.consume_front("."))
      continue;
    unsigned next = index + 1;
    while (next < lines.size() &&
           (startsInComment[next] || lines[next - 1].rtrim().ends_with("\\")))
      ++next;
    const llvm::StringRef word =
        statement.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (!word.contains('_'))
      (isHash ? ofPreprocessor : ofAssembler).follow(word.lower(), next);
  }
  return withProbes(lines, probesByLine);
}

SkippedComments findSkippedComments(const Source& source, Attempt& attempt,
                                    const std::optional<Preprocessed>& preprocessed) {
  namespace vfs = llvm::vfs;
  // The preprocessor reads its headers from disk, so only the assembler's own includes get probes.
  std::vector<SourceText> texts = attempt.assembly.sources.files();
  if (preprocessed)
    texts.front() = preprocessed->files.front();
  auto hasComment = [](const SourceText& file) { return file.text.contains(kCommentPrefix); };
  if (llvm::none_of(texts, hasComment))
    return {};
  const auto copies = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  const auto files = overlay(attempt.assembly.sources.manager().getVirtualFileSystem(), copies);
  Probes probes;
  std::string text = probes.insertInto(texts.front(), preprocessed.has_value());
  for (const SourceText& file : llvm::drop_begin(texts))
    if (hasComment(file))
      copies->addFile(
          file.name, 0,
          llvm::MemoryBuffer::getMemBufferCopy(probes.insertInto(file, false), file.name));
  if (probes.comments.empty())
    return {};

  if (preprocessed)
    text = Preprocessed(source.name, text, source.limits, attempt.mode.target.processor).text;
  std::set<size_t> reached = assemble({source.name, text, source.includeDirectories,
                                       source.definitions, source.limits, files},
                                      attempt.mode)
                                 .reachedProbes;
  for (llvm::StringRef rest : llvm::drop_begin(llvm::split(text, kPreprocessorProbe)))
    if (size_t probe = 0; !rest.consumeInteger(10, probe))
      reached.insert(probe);
  SkippedComments skipped;
  for (size_t probe = 0; probe < probes.comments.size(); ++probe)
    if (!reached.contains(probe))
      skipped.merge(probes.comments[probe]);
  return skipped;
}

} // namespace gcnregs::input
