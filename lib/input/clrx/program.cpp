// Executes the statements of a CLRX source after expansion. Instructions and data go to `Sections`,
// assignments to `Symbols`, and a kernel's directives to its `KernelConfig`. Each instruction is
// also decoded to see which registers it writes, because clrxasm derives omitted counts from those.

#include "input/clrx/program.h"

#include "gcnregs/error.h"
#include "input/bytes.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace gcnregs::input::clrx {
namespace {

/// These directives are accepted and ignored. They give names, descriptions or versions, and change
/// no code.
constexpr llvm::StringRef kInert =
    ".acl_version .arch_minor .arch_stepping .compile_options .driver_info .driver_version .eflags "
    ".extern .file .global .globl "
    ".lflags .line .ln .local .md_version .metadatav3 .newbinfmt .nosectdiffs .print .printf "
    ".sbttl .size .target .title .tripple "
    ".version .warning .weak .samplerreloc .wave32 .nowave32 .buggyfplit .nobuggyfplit "
    ".oldmodparam .nooldmodparam .macrocase "
    ".noaltmacro .llvm_version .cbmask .segment .uav .sampler";
/// Each of these directives starts a section that holds no code.
constexpr llvm::StringRef kDataSections =
    ".data .rodata .globaldata .rwdata .bss .bssdata .metadata .isametadata .header .stub .setup "
    ".samplerinit .control_directive "
    ".calnote .proginfo .inputs .outputs .intconsts .floatconsts .boolconsts .constantbuffers "
    ".inputsamplers .persistentbuffers "
    ".globalbuffers .scratchbuffers .subconstantbuffers .uavmailboxsize .uavopmask";

std::optional<BinaryFormat> findFormat(llvm::StringRef name) {
  using enum BinaryFormat;
  return llvm::StringSwitch<std::optional<BinaryFormat>>(name.lower())
      .Cases({"amd", "catalyst"}, Amd)
      .Case("amdcl2", Amdcl2)
      .Case("gallium", Gallium)
      .Case("rocm", Rocm)
      .Cases({"raw", "rawcode"}, Raw)
      .Default(std::nullopt);
}

template <typename Found>
Found known(std::optional<Found> found, std::string_view what, llvm::StringRef name) {
  if (!found)
    throw Error(formatted("{} '{}'", what, name.str()));
  return *found;
}

BinaryFormat takeFormat(Cursor& cursor) {
  const llvm::StringRef name = cursor.expectName();
  return known(findFormat(name), "unknown binary format", name);
}

Device takeDevice(Cursor& cursor) {
  const llvm::StringRef name = cursor.expectName();
  return known(findDevice(name), "Unknown GPU device type", name);
}

Architecture takeArchitecture(Cursor& cursor) {
  const llvm::StringRef name = cursor.expectName();
  return known(findArchitecture(name), "Unknown GPU architecture", name);
}

/// Whether `.ifarch` accepts the processor for an architecture. A variant such as GCN1.4.1 counts
/// as its base, GCN1.4, but the base does not count as the variant.
bool belongsTo(const Processor& processor, Architecture architecture) {
  const bool isBase = architecture == Architecture::Gcn14 || architecture == Architecture::Gcn15;
  return processor.architecture == architecture ||
         (isBase && processor.generation == processorsOf(architecture).front()->generation);
}

} // namespace

Program::Program(Sources& sources, const TargetRequest& request, isa::DecoderPool& decoders)
    : sections(sources, symbols), request(request), decoders(decoders) {
  sections.enter(".text", Section::Kind::Code);
}

std::optional<Target> Program::target() const {
  std::optional<Target> target = request.combinedWith(stated);
  // The drivers that load these formats leave XNACK off, unless a kernel asks for it.
  if (target && target->processor->xnack == Support::Selectable && target->xnack == Setting::Any)
    target->xnack = Setting::Off;
  return target;
}

Target Program::requireTarget() {
  lacksTarget |= !target();
  return known(target(), "no device is named by", ".gpu");
}

bool Program::sharesCode() const {
  return hasHsaLayout ||
         (platform.format != BinaryFormat::Amd && platform.format != BinaryFormat::Amdcl2);
}

void Program::addLabel(llvm::StringRef name) {
  symbols.defineLabel(name, sections.here());
  if (sections.isInCode() && !llvm::isDigit(name.front()))
    codeLabels.emplace_back(name, sections.here());
  if (KernelConfig* kernel = kernelsByName.lookup(name); kernel != nullptr && sections.isInCode())
    owner = kernel;
}

void Program::add(llvm::StringRef word, Cursor& cursor, Origin origin) {
  addStatement(word, cursor, origin);
  definitions.resize(symbols.names.definitions.size(), origin);
}

void Program::noteSpellings(std::span<const Spelling> spellings) {
  if (std::ranges::count(spellings, NameId::None, &Spelling::name) == std::ssize(spellings))
    return;
  const Value place = sections.here();
  for (Spelling spelling : spellings) {
    if (spelling.name != NameId::None)
      symbols.names.definitions[static_cast<size_t>(spelling.name)].isUsed = true;
    spelling.offset = static_cast<Offset>(place.number);
    symbols.names.spellings.push_back(spelling);
    spellingSections.push_back(place.section);
  }
}

void Program::addStatement(llvm::StringRef word, Cursor& cursor, Origin origin) {
  const std::string name = word.lower();
  if (!cursor.rest().starts_with("==") && cursor.take("=")) {
    if (word == ".")
      sections.addData(".org", cursor, origin);
    else
      symbols.assign(word, cursor);
    return cursor.expectEnd();
  }
  if (!name.starts_with('.'))
    return addInstruction(name, cursor, origin);
  if (sections.addData(name, cursor, origin) || lists(kInert, name) ||
      readSectionDirective(name, cursor, origin) || readKernelDirective(name, cursor, origin))
    return;
  if (readSymbolDirective(name, cursor) || readPlatformDirective(name, cursor))
    return cursor.expectEnd();
  if (name == ".error" || name == ".err" || name == ".abort")
    throw Error(cursor.atEnd() ? name + " is reached" : cursor.expectString());
  throw Error(formatted("the directive {} is not supported", name));
}

void Program::addInstruction(llvm::StringRef mnemonic, Cursor& cursor, Origin origin) {
  const Processor& processor = *requireTarget().processor;
  if (!sections.isInCode())
    throw Error("an instruction stands outside a kernel's code; put .text before it");
  ParsedInstruction parsed = parseInstruction(mnemonic, cursor, symbols);
  noteSpellings(parsed.spellings);
  const llvm::StringRef bytes = sections.addInstruction(std::move(parsed), processor, origin);
  KernelConfig* own = sharesCode() ? owner : current;
  const unsigned waveSize =
      own != nullptr && own->find(".use_wave32") != nullptr && processor.supportsWaveSize(32) ? 32
                                                                                              : 64;
  const isa::Instruction instruction = decoders.get(processor, waveSize).decode(asBytes(bytes));
  for (const isa::Operand operand : instruction.writes()) {
    if (own != nullptr)
      own->written.add(operand.registers);
    for (const std::vector<KernelConfig*>& list : sharers)
      for (KernelConfig* kernel : list)
        kernel->written.add(operand.registers);
  }
}

bool Program::readSymbolDirective(llvm::StringRef directive, Cursor& cursor) {
  if (directive == ".set" || directive == ".equ" || directive == ".equiv" || directive == ".eqv") {
    const llvm::StringRef name = cursor.expectName();
    cursor.expect(",");
    if (directive == ".eqv" && !cursor.rest().starts_with("%"))
      symbols.define(name, true).equation = cursor.takeBytes(cursor.rest().size());
    else
      symbols.assign(name, cursor, directive == ".equiv" || directive == ".eqv");
  } else if (directive == ".undef") {
    symbols.undefine(cursor.expectName());
  } else if (directive == ".enum") {
    do {
      if (cursor.take(">"))
        nextEnumerator = cursor.rest().starts_with(",")
                             ? 0
                             : static_cast<std::int32_t>(symbols.takeNumber(cursor));
      else
        symbols.define(cursor.expectName(), true).value = {nextEnumerator++};
    } while (cursor.take(","));
  } else if (directive == ".scratchsym") {
    symbols.define(cursor.expectName()).value = {0, Value::kRelocated};
  } else {
    return false;
  }
  return true;
}

bool Program::readPlatformDirective(llvm::StringRef directive, Cursor& cursor) {
  if (directive == ".format" || findFormat(directive.substr(1))) {
    platform.format =
        directive == ".format" ? takeFormat(cursor) : *findFormat(directive.substr(1));
    hasFormat = true;
  } else if (directive == ".gpu") {
    stated = takeDevice(cursor).target;
    stated->xnack = Setting::Any;
  } else if (directive == ".arch") {
    stated = Target{processorsOf(takeArchitecture(cursor)).front()};
    for (const Processor* member : processorsOf(stated->processor->architecture))
      if (member->addressableSgprs > stated->processor->addressableSgprs)
        stated->processor = member;
  } else if (directive == ".32bit" || directive == ".64bit") {
    is64Bit = directive == ".64bit";
  } else if (directive == ".policy") {
    platform.policy = symbols.takeNumber(cursor);
  } else if (directive == ".llvm10binfmt") {
    hasHeaders = false;
  } else if (directive == ".hsalayout") {
    hasHsaLayout = true;
  } else {
    return false;
  }
  return true;
}

void Program::enterCode() {
  sections.enter(sharesCode() || current == nullptr ? ".text" : ".text " + current->name,
                 Section::Kind::Code);
}

bool Program::readSectionDirective(llvm::StringRef directive, Cursor& cursor, Origin origin) {
  if (directive == ".section")
    directive = cursor.takeWord().equals_insensitive(".text") ? ".text" : ".data";
  if (directive == ".text") {
    enterCode();
  } else if (directive == ".kernel") {
    current = &kernelNamed(cursor.expectName(), origin);
    cursor.expectEnd();
    enterCode();
  } else if (directive == ".main" || directive == ".inner") {
    current = nullptr;
    enterCode();
  } else if (directive == ".offset" || directive == ".struct") {
    sections.enterOffsets(symbols.takeNumber(cursor));
  } else if (lists(kDataSections, directive)) {
    const bool isOwn = current != nullptr && directive == ".setup";
    sections.enter(isOwn ? ".setup " + current->name : directive.str(), Section::Kind::Data);
  } else {
    return false;
  }
  return true;
}

KernelConfig& Program::kernelNamed(llvm::StringRef name, Origin origin) {
  KernelConfig*& kernel = kernelsByName[name];
  if (kernel == nullptr) {
    kernel = &kernels.emplace_back();
    kernel->name = name;
    kernel->origin = origin;
  }
  return *kernel;
}

bool Program::readKernelDirective(llvm::StringRef directive, Cursor& cursor, Origin origin) {
  if (directive == ".kcode") {
    std::vector<KernelConfig*>& list = sharers.emplace_back();
    do {
      if (cursor.rest().starts_with("-") || cursor.rest().starts_with("+"))
        throw Error(".kcode with + or - is not supported");
      list.push_back(&kernelNamed(cursor.expectName(), origin));
    } while (cursor.take(","));
    return true;
  }
  if (directive == ".kcodeend" && !sharers.empty()) {
    sharers.pop_back();
    return true;
  }
  if (current == nullptr)
    return false;
  if (directive == ".entry") {
    const std::int64_t key = symbols.takeNumber(cursor);
    cursor.expect(",");
    current->entries[key] = {symbols.takeNumber(cursor), origin};
    return true;
  }
  // The source may leave its format to a flag of clrxasm, so infer AMDCL2 from these directives.
  if (!hasFormat && lists(".useargs .usesetup .hsaconfig", directive))
    platform.format = BinaryFormat::Amdcl2;
  return current->read(directive, cursor, symbols, origin);
}

std::optional<bool> Program::test(llvm::StringRef kind, Cursor& cursor) {
  if (kind == "32" || kind == "64")
    return is64Bit == (kind == "64");
  if (kind == "fmt")
    return takeFormat(cursor) == platform.format;
  if (kind == "arch")
    return belongsTo(*requireTarget().processor, takeArchitecture(cursor));
  if (kind != "gpu")
    return std::nullopt;
  const Target device = requireTarget();
  const Device asked = takeDevice(cursor);
  // A processor may have several chip names. If the device was named by its processor, it is taken
  // to be the first of those chips that the source asks about.
  if (chip.empty() && asked.target.processor == device.processor)
    chip = device.chip.empty() ? asked.name : device.chip;
  return asked.name == chip;
}

} // namespace gcnregs::input::clrx
