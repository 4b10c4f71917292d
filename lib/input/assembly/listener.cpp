// Records what a source says while LLVM assembles it: the position of each statement, the
// directives of each kernel block, the symbols, the labels and the target. The listener handles a
// few directives itself, where LLVM would reject them, abort or print. After layout, `finish` turns
// the recorded fragments into section offsets.

#include "input/assembly/listener.h"

#include "input/elf/legacy_kernels.h"
#include "isa/encoding.h"
#include "isa/llvm_target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/MC/MCAssembler.h>
#include <llvm/MC/MCSection.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSymbol.h>

namespace gcnregs::input {
namespace {

using llvm::AsmToken;
using llvm::ParseStatus;

std::optional<Field> fieldOf(llvm::StringRef directive) {
  return llvm::StringSwitch<std::optional<Field>>(directive)
      .Case(".amdhsa_next_free_vgpr", Field::Vgprs)
      .Case(".amdhsa_next_free_sgpr", Field::Sgprs)
      .Case(".amdhsa_accum_offset", Field::AccumOffset)
      .Case(".amdhsa_reserve_vcc", Field::ReserveVcc)
      .Case(".amdhsa_reserve_flat_scratch", Field::ReserveFlatScratch)
      .Case(".amdhsa_reserve_xnack_mask", Field::ReserveXnackMask)
      .Case(".amdhsa_user_sgpr_count", Field::UserSgprs)
      .Case(".amdhsa_user_sgpr_kernarg_preload_length", Field::PreloadedKernargs)
      .Case(".amdhsa_system_vgpr_workitem_id", Field::WorkitemIds)
      .Case(".amdhsa_system_sgpr_workgroup_id_x", Field::WorkgroupIdX)
      .Case(".amdhsa_system_sgpr_workgroup_id_y", Field::WorkgroupIdY)
      .Case(".amdhsa_system_sgpr_workgroup_id_z", Field::WorkgroupIdZ)
      .Case(".amdhsa_user_sgpr_private_segment_buffer", Field::ScratchResource)
      .Case(".amdhsa_user_sgpr_dispatch_ptr", Field::DispatchPointer)
      .Case(".amdhsa_user_sgpr_queue_ptr", Field::QueuePointer)
      .Case(".amdhsa_user_sgpr_kernarg_segment_ptr", Field::KernargPointer)
      .Cases({".amdhsa_enable_private_segment",
              ".amdhsa_system_sgpr_private_segment_wavefront_offset"},
             Field::PrivateSegment)
      .Case(".amdhsa_wavefront_size32", Field::WaveSize)
      .Case(".amdhsa_group_segment_fixed_size", Field::LdsBytes)
      .Case(".amdhsa_private_segment_fixed_size", Field::ScratchBytes)
      .Case(".amdhsa_kernarg_size", Field::KernargBytes)
      .Cases({"granulated_workitem_vgpr_count", "compute_pgm_rsrc1_vgprs"}, Field::Vgprs)
      .Cases({"granulated_wavefront_sgpr_count", "compute_pgm_rsrc1_sgprs"}, Field::Sgprs)
      .Cases({"user_sgpr_count", "compute_pgm_rsrc2_user_sgpr"}, Field::UserSgprs)
      .Cases({"enable_vgpr_workitem_id", "compute_pgm_rsrc2_tidig_comp_cnt"}, Field::WorkitemIds)
      .Case("enable_wavefront_size32", Field::WaveSize)
      .Case("workgroup_group_segment_byte_size", Field::LdsBytes)
      .Case("workitem_private_segment_byte_size", Field::ScratchBytes)
      .Case("kernarg_segment_byte_size", Field::KernargBytes)
      .Case("workitem_vgpr_count", Field::MetadataVgprs)
      .Case("wavefront_sgpr_count", Field::MetadataSgprs)
      .Default(std::nullopt);
}

/// Returns how many user SGPRs a directive takes if its value is 1 (AMDGPUUsage, "SGPR Register Set
/// Up Order").
unsigned userSgprsOf(llvm::StringRef directive) {
  if (!directive.consume_front(".amdhsa_user_sgpr_"))
    return 0;
  return llvm::StringSwitch<unsigned>(directive)
      .Case("private_segment_buffer", 4)
      .Cases(
          {"dispatch_ptr", "queue_ptr", "kernarg_segment_ptr", "dispatch_id", "flat_scratch_init"},
          2)
      .Cases({"private_segment_size", "kernarg_preload_length"}, 1)
      .Default(0);
}

/// LLVM 23 added these to describe call frames for a debugger. LLVM 22 does not know them.
bool isNewFrameDirective(llvm::StringRef directive) {
  return llvm::is_contained({".cfi_llvm_register_pair", ".cfi_llvm_vector_registers",
                             ".cfi_llvm_vector_offset", ".cfi_llvm_vector_register_mask"},
                            directive);
}

bool belongsInKernelBlock(llvm::StringRef directive) {
  return directive.starts_with(".amdhsa_") || directive == ".end_amdhsa_kernel";
}

} // namespace

Listener::Listener(llvm::MCAsmParser& parser, llvm::MCTargetAsmParser& inner,
                   const AssemblerMode& mode, Assembly& assembly,
                   const std::set<unsigned>& tracedBuffers, const Options& limits)
#if LLVM_VERSION_MAJOR >= 23
    : MCTargetAsmParser(inner.getSTI(), *isa::LlvmTarget::get().instructions),
#else
    : MCTargetAsmParser(inner.getTargetOptions(), inner.getSTI(),
                        *isa::LlvmTarget::get().instructions),
#endif
      guard(parser, assembly.sources, limits), inner(inner), mode(mode),
      encodesInstructions(!isa::obstacleToDecoding(*mode.target.processor)), assembly(assembly),
      tracedBuffers(tracedBuffers), diagnostics(parser, *mode.target.processor, assembly, guard),
      names(parser.getContext(), assembly) {
  inner.Initialize(parser);
  parser.setTargetParser(*this);
  parser.getLexer().setCommentConsumer(this);
}

void Listener::HandleComment(llvm::SMLoc loc, llvm::StringRef text) {
  // LLVM writes ";;#ASMSTART" and ";;#ASMEND" around inline assembly (AMDGPUMCAsmInfo.cpp).
  if (text.starts_with(";#ASM"))
    isInInlineAssembly = text.starts_with(";#ASMSTART");
  // To LLVM a line for the C preprocessor is a comment, so it would assemble both sides of an
  // #ifdef.
  if (loc.getPointer()[-1] != '#' || assembly.preprocessorLine)
    return;
  const auto [word, rest] = llvm::getToken(text, " \t\r\"<");
  const bool isSpelledOut =
      text.starts_with(word) && llvm::is_contained({"define", "if", "ifdef", "ifndef"}, word);
  if (isSpelledOut || (word == "include" && rest.ltrim().find_first_of("\"<") == 0))
    assembly.preprocessorLine = assembly.sources.positionOf(loc);
}

bool Listener::parseInstruction(llvm::ParseInstructionInfo& info, llvm::StringRef name,
                                llvm::SMLoc loc, llvm::OperandVector& operands) {
  const Position position = noteStatement(loc);
  if (mode.tracesInstructions)
    diagnostics.traceExpansions(position);
  if (!guard.admitStatement())
    return true;
  isPlaceholder = !encodesInstructions || isa::isUnlistedWait(*mode.target.processor, name);
  if (isPlaceholder) {
    getParser().eatToEndOfStatement();
    return false;
  }
  if (mode.recordsRegisters)
    diagnostics.noteRegisters(position, previewRegisters(position));
  if (inner.parseInstruction(info, name, loc, operands))
    return true;
  if (!emitted.empty() && emitted.back().position == position)
    names.noteOperands(name, operands, static_cast<unsigned>(emitted.size() - 1));
  return false;
}

// LLVM calls this for an assignment, when it has read the name and stands at the "=".
bool Listener::equalIsAsmAssignment() {
  Position position = assembly.sources.positionOf(getTok().getLoc());
  const llvm::StringRef before =
      assembly.sources.textFrom({position.buffer, 0}).take_front(position.offset).rtrim(" \t");
  position.offset = static_cast<unsigned>(before.find_last_of(" \t\r\n:") + 1);
  names.define(assembly.sources.textFrom(position), position);
  return true;
}

bool Listener::matchAndEmitInstruction(llvm::SMLoc loc, unsigned& opcode,
                                       llvm::OperandVector& operands, llvm::MCStreamer& out,
                                       std::uint64_t& errorInfo, bool isInlineAsm) {
  if (!isPlaceholder)
    return inner.matchAndEmitInstruction(loc, opcode, operands, out, errorInfo, isInlineAsm);
  out.emitInt32(isa::kNop);
  return false;
}

// Evaluates the bracketed register ranges of an instruction before the target parser reads them.
// The lexer stands at the first operand, and is put back there.
std::vector<RegisterRange> Listener::previewRegisters(Position statement) {
  llvm::AsmLexer& lexer = getLexer();
  std::vector<RegisterRange> ranges;
  auto isAtEnd = [&] { return lexer.is(AsmToken::EndOfStatement) || lexer.is(AsmToken::Eof); };
  if (isAtEnd())
    return ranges;
  const char* start = lexer.getTok().getString().data();
  while (!isAtEnd()) {
    const llvm::StringRef file = lexer.getTok().getString();
    if (lexer.Lex().isNot(AsmToken::LBrac) ||
        !llvm::is_contained({"v", "s", "a", "acc", "ttmp"}, file))
      continue;
    RegisterRange range{.text = "", .file = file.str(), .symbol = ""};
    if (lexer.Lex().is(AsmToken::Identifier))
      range.symbol = lexer.getTok().getString();
    if (getParser().parseAbsoluteExpression(range.first))
      continue;
    range.last = range.first;
    if ((getParser().parseOptionalToken(AsmToken::Colon) &&
         getParser().parseAbsoluteExpression(range.last)) ||
        lexer.isNot(AsmToken::RBrac))
      continue;
    range.text.assign(file.data(), lexer.getTok().getEndLoc().getPointer());
    ranges.push_back(std::move(range));
  }
  getParser().clearPendingErrors(); // The target parser reports these errors again.
  lexer.setBuffer(assembly.sources.textFrom({statement.buffer, 0}), start);
  lexer.Lex();
  return ranges;
}

bool Listener::parsePrimaryExpr(const llvm::MCExpr*& result, llvm::SMLoc& end) {
  // LLVM 23 added this function for the size of the instruction prefetch, which no rule reads.
  if (getTok().getString() == "instprefsize" &&
      assembly.sources.lineAt(assembly.sources.positionOf(getTok().getLoc()))
          .contains(".amdhsa_inst_pref_size")) {
    Lex();
    if (getParser().parseToken(AsmToken::LParen, "expected '('") ||
        getParser().parseParenExpression(result, end))
      return true;
    result = llvm::MCConstantExpr::create(0, getContext());
    return false;
  }
  if (inner.parsePrimaryExpr(result, end))
    return true;
  const auto* reference = llvm::dyn_cast<llvm::MCSymbolRefExpr>(result);
  return reference != nullptr && !guard.admitSymbol(reference->getSymbol());
}

void Listener::doBeforeLabelEmit(llvm::MCSymbol* symbol, llvm::SMLoc loc) {
  // For a numbered label such as `1:`, LLVM makes up a name that the author has never seen.
  if (!llvm::isDigit(*loc.getPointer()) && getStreamer().getCurrentSectionOnly()->isText())
    labels.push_back(symbol);
}

void Listener::onEndOfFile() {
  // An error keeps LLVM from laying the sections out.
  if (!guard.admitLayout())
    getParser().Error({}, guard.refusal);
  inner.onEndOfFile();
}

Position Listener::noteStatement(llvm::SMLoc loc) {
  const Position position = assembly.sources.positionOf(loc);
  if (tracedBuffers.contains(position.buffer))
    diagnostics.traceExpansions(position);
  const llvm::MCFragment* fragment = getStreamer().getCurrentFragment();
  if (fragment->getParent()->isText() || fragment->getParent()->getName() == kMesaConfigSection) {
    const size_t offset = fragment->getFixedSize();
    // The statement before this one turns out to have emitted nothing.
    if (!emitted.empty() && emitted.back().fragment == fragment && emitted.back().offset == offset)
      emitted.pop_back();
    emitted.push_back({fragment, offset, position, isInInlineAssembly});
  }
  return position;
}

void Listener::noteOrigin(llvm::StringRef directive, Position position) {
  // Later positions lead back to this statement, and by then LLVM no longer knows which macro
  // calls were open here. So trace the calls now.
  diagnostics.traceExpansions(position);
  if (directive == ".macro")
    assembly.macros.try_emplace(getTok().getString().str(), position);
  if (directive == ".include")
    assembly.includedBuffers.push_back(assembly.sources.manager().getNumBuffers() + 1);
}

ParseStatus Listener::parseDirective(AsmToken directive) {
  const std::string name = directive.getString().lower();
  padBeforeAlignment(name);
  const Position position = noteStatement(directive.getLoc());
  if (!guard.admitDirective(name, position))
    return ParseStatus::Success;
  if (name.starts_with(".hsa_code_object_") || name == ".amd_kernel_code_t" ||
      name == ".amdgpu_hsa_kernel")
    assembly.abi = Abi::Mesa;
  if (name == ".macro" || name == ".purgem" || name == ".include") {
    noteOrigin(name, position);
  } else if (name == kProbeDirective) {
    if (getTok().is(AsmToken::Integer))
      assembly.reachedProbes.insert(getTok().getIntVal());
    getParser().eatToEndOfStatement();
    return ParseStatus::Success;
  } else if (name == ".amdhsa_kernel" || name == ".amd_kernel_code_t") {
    previewKernelBlock(position, name == ".amd_kernel_code_t");
    return takeKernelBlock(directive);
  } else if (name == ".amdgpu_pal_metadata" || name == ".amd_amdgpu_pal_metadata") {
    assembly.abi = Abi::Pal;
    assembly.palMetadata = position;
  } else if (name == ".set" || name == ".equ" || name == ".equiv") {
    names.define(assembly.sources.textFrom(assembly.sources.positionOf(getTok().getLoc())),
                 position);
  } else if (name == ".amdgpu_metadata") {
    assembly.metadataBlocks.push_back(position);
  } else if (name == ".amdgcn_target" || name == ".amd_amdgpu_isa") {
    return takeTarget();
  } else if (name == ".hsa_code_object_isa") {
    return takeIsaVersion();
  } else if (name == ".amd_amdgpu_hsa_metadata") {
    return takeMetadataV2();
  } else if (name == ".amdhsa_code_object_version") {
    return takeCodeObjectVersion();
  } else if (name == ".print" || name == ".hsa_code_object_version" || isNewFrameDirective(name) ||
             (!assembly.errors.empty() && belongsInKernelBlock(name))) {
    // Skip these directives, because LLVM would print to standard output or report them as unknown.
    getParser().eatToEndOfStatement();
    return ParseStatus::Success;
  }
  return inner.parseDirective(directive);
}

// LLVM checks the number of user SGPRs last, and reports an error at whatever follows the block.
// This function moves such an error to the directive that caused it.
ParseStatus Listener::takeKernelBlock(const AsmToken& directive) {
  const ParseStatus status = inner.parseDirective(directive);
  if (!status.isFailure() || assembly.kernels.empty())
    return status;
  const size_t first = assembly.errors.size();
  getParser().printPendingErrors();
  const std::map<Field, Directive>& written = assembly.kernels.back().directives;
  for (AssemblerError& error : llvm::drop_begin(assembly.errors, first))
    if (llvm::StringRef(error.message).contains("user SGPRs"))
      for (const Field field : {Field::Descriptor, Field::PreloadedKernargs, Field::UserSgprs})
        if (written.contains(field))
          error.position = written.at(field).position;
  return status;
}

// LLVM rejects a target that differs from the one it was set up with. So the target is only
// recorded here, and `assembleInRightMode` acts on it.
ParseStatus Listener::takeTarget() {
  std::string id;
  if (getParser().parseEscapedString(id) || getParser().parseEOL())
    return ParseStatus::Failure;
  if (!assembly.targetId)
    assembly.targetId = id;
  return ParseStatus::Success;
}

// The version is checked here and not passed on, because LLVM aborts on versions before 4. The
// kernel descriptor has been the same since version 3.
ParseStatus Listener::takeCodeObjectVersion() {
  const llvm::SMLoc loc = getTok().getLoc();
  std::int64_t version = 0;
  if (getParser().parseAbsoluteExpression(version))
    return ParseStatus::Failure;
  if (version < 2 || version > 6)
    return Error(loc, "unsupported code object version; 2 to 6 are supported");
  return getParser().parseEOL();
}

// Reads `.hsa_code_object_isa`. Without operands, the directive means the assembler's own target.
ParseStatus Listener::takeIsaVersion() {
  if (getTok().isNot(AsmToken::EndOfStatement)) {
    for (unsigned& part : assembly.isaVersion.emplace()) {
      std::int64_t value = 0;
      if (getParser().parseAbsoluteExpression(value))
        return ParseStatus::Failure;
      part = static_cast<unsigned>(value);
      getParser().parseOptionalToken(AsmToken::Comma);
    }
  }
  getParser().eatToEndOfStatement();
  return ParseStatus::Success;
}

ParseStatus Listener::takeMetadataV2() {
  const Position start = assembly.sources.positionOf(getTok().getLoc());
  const llvm::StringRef text = assembly.sources.textFrom(start);
  const size_t end = text.find(kEndOfMetadataV2);
  if (end == llvm::StringRef::npos)
    return TokError("this block has no " + kEndOfMetadataV2);
  assembly.metadataV2 = start;
  getLexer().setBuffer(assembly.sources.textFrom({start.buffer, 0}), text.substr(end).data());
  getLexer().Lex();
  getParser().eatToEndOfStatement();
  return ParseStatus::Success;
}

// LLVM hangs when it has to fill less than a word of code with s_nop. So if data may have left the
// code misaligned, it is padded to a whole word before an alignment directive.
void Listener::padBeforeAlignment(llvm::StringRef directive) {
  if (!getStreamer().getCurrentSectionOnly()->isText())
    return;
  if (llvm::is_contained({".byte", ".short", ".hword", ".2byte", ".value", ".ascii", ".asciz",
                          ".string", ".zero", ".space", ".skip", ".fill", ".incbin", ".org"},
                         directive))
    codeMayBeMisaligned = true;
  else if (codeMayBeMisaligned && llvm::is_contained({".p2align", ".align", ".balign"}, directive))
    getStreamer().emitValueToAlignment(llvm::Align(4));
}

// The target parser consumes the whole block and keeps only the encoded fields. So we read it
// first, and then put the lexer back.
void Listener::previewKernelBlock(Position start, bool isHeader) {
  llvm::AsmLexer& lexer = getLexer();
  const AsmToken name = lexer.getTok();
  if (!isHeader && name.isNot(AsmToken::Identifier) && name.isNot(AsmToken::String))
    return;
  KernelBlock& block = assembly.kernels.emplace_back();
  block.name = isHeader ? "" : name.getIdentifier();
  block.isHeader = isHeader;
  block.directives[Field::Descriptor].position = start;

  while (lexer.isNot(AsmToken::Eof) && !lexer.getTok().getString().starts_with(".end_amd")) {
    const AsmToken token = lexer.getTok();
    lexer.Lex();
    const std::optional<Field> field = fieldOf(token.getString());
    if (!field && userSgprsOf(token.getString()) == 0)
      continue;
    while (lexer.is(AsmToken::Comment) || lexer.is(AsmToken::Equal))
      lexer.Lex();
    const llvm::MCExpr* expression = nullptr;
    if (field)
      block.directives[*field].position = assembly.sources.positionOf(token.getLoc());
    if (lexer.is(AsmToken::Eof) || getParser().parseExpression(expression))
      break;
    std::int64_t value = 0;
    const bool isKnown = expression->evaluateAsAbsolute(value);
    block.enabledUserSgprs +=
        userSgprsOf(token.getString()) * std::clamp<std::int64_t>(value, 0, 127);
    if (field && isKnown)
      block.directives[*field].value = value;
    else if (field)
      deferred.push_back({assembly.kernels.size() - 1, *field, expression});
  }
  getParser().clearPendingErrors(); // The target parser reports these errors again.
  lexer.setBuffer(assembly.sources.textFrom({start.buffer, 0}), name.getLoc().getPointer());
  lexer.Lex();
}

void Listener::finish(bool failed) {
  if (!guard.refusal.empty())
    return;
  const llvm::MCAssembler& assembler = *getStreamer().getAssemblerPtr();
  // An undefined symbol in a descriptor fails at layout, with an error that has no position. Such
  // errors are replaced by errors at the directives that could not be evaluated.
  const bool failedAtLayout = llvm::none_of(assembly.errors, [](const AssemblerError& error) {
    return static_cast<bool>(error.position);
  });
  const size_t placeless = assembly.errors.size();
  for (const auto& [kernel, field, expression] : deferred) {
    Directive& directive = assembly.kernels[kernel].directives[field];
    std::int64_t value = 0;
    if (failed ? expression->evaluateAsAbsolute(value)
               : expression->evaluateAsAbsolute(value, assembler))
      directive.value = value;
    else if (failedAtLayout)
      diagnostics.addError(directive.position, "expected absolute expression");
  }
  if (assembly.errors.size() > placeless)
    assembly.errors.erase(assembly.errors.begin(),
                          assembly.errors.begin() + static_cast<std::ptrdiff_t>(placeless));
  if (failed && assembly.errors.empty())
    diagnostics.addError({}, "the assembler failed without giving a reason");
  if (!assembly.errors.empty())
    return;

  assembly.statements.reserve(emitted.size());
  // By now, the object writer has set each section's ordinal to its index in the object.
  for (const auto& [fragment, offset, position, isInline] : emitted)
    assembly.statements.push_back({fragment->getParent()->getOrdinal(),
                                   assembler.getFragmentOffset(*fragment) + offset, position,
                                   isInline});
  for (const llvm::MCSymbol* label : labels)
    if (label->isInSection() && !label->isVariable())
      assembly.labels.push_back({label->getName().str(), label->getSection().getOrdinal(),
                                 assembler.getSymbolOffset(*label)});
  for (Spelling& spelling : assembly.names.spellings) {
    const Statement& statement = assembly.statements.at(spelling.offset);
    assembly.spellingSections.push_back(statement.section);
    spelling.offset = static_cast<Offset>(statement.offset);
  }
  auto place = [](const Statement& statement) {
    return std::pair(statement.section, statement.offset);
  };
  if (!std::ranges::is_sorted(assembly.statements, {}, place))
    std::ranges::stable_sort(assembly.statements, {}, place);
}

} // namespace gcnregs::input
