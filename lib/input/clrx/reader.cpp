// Reads a source in CLRX's dialect. gcnregs assembles the source itself, with LLVM encoding one
// instruction at a time, and then joins the code sections and finds the kernels in them. Giving the
// whole text to LLVM would be silently wrong, because LLVM takes `;` and `//` for the start of a
// comment, while in CLRX they separate statements and divide.

#include "input/clrx/reader.h"

#include "gcnregs/error.h"
#include "input/bytes.h"
#include "input/clrx/expander.h"
#include "input/descriptor.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input {
namespace {

using namespace clrx;

constexpr Offset kHeaderSize = 256;

class ClrxModule : public Module {
public:
  ClrxModule(llvm::StringRef text, const std::string& name, const Options& options,
             const TargetRequest& request, isa::DecoderPool& decoders)
      : sources(name, text, options), program(sources, request, decoders) {
    for (const Definition& definition : options.definitions)
      program.symbols.define(definition.name).value = {definition.value};
    faults = expand(sources, program, options);
    if (program.lacksTarget || !program.target())
      throw Error("the source names no target: pass --device NAME (such as --device ellesmere), "
                  "list devices in .gcnregs.yaml, or add a .gpu directive");
    if (faults.empty())
      faults = program.sections.finish();
    if (faults.empty())
      findKernels(request.waveSize);
    syntax = Syntax::Clrx;
    texts = sources.texts;
  }

  std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool&) override {
    std::vector<Place> places;
    for (const auto& [kernel, anchor] : queries) {
      if (const Offset* offset = std::get_if<Offset>(&anchor)) {
        const Location inCode = codeLocation(code, *offset);
        Location& location = places.emplace_back(sources.placeOf(originOf(*offset))).location;
        location.symbol = inCode.symbol;
        location.offset = inCode.offset;
      } else if (const NameId* name = std::get_if<NameId>(&anchor)) {
        const auto index = std::min(static_cast<size_t>(*name), program.definitions.size() - 1);
        places.push_back(sources.placeOf(program.definitions[index]));
      } else {
        places.push_back(placeOf(*configs[kernel - kernels.data()], std::get<Field>(anchor)));
      }
    }
    return places;
  }

  std::vector<Location> linesOf(std::span<const Offset> offsets) override {
    std::vector<Location> lines(offsets.size());
    for (size_t index = 0; index < lines.size(); ++index)
      lines[index].line = Sources::lineInMainFile(originOf(offsets[index]));
    return lines;
  }

  [[nodiscard]] std::multimap<Offset, std::string> labels() const override {
    std::multimap<Offset, std::string> labels;
    for (const auto& [name, place] : program.codeLabels)
      labels.emplace(static_cast<Offset>(starts[place.section] + place.number), name);
    return labels;
  }

  [[nodiscard]] std::vector<Offset> statementStarts() const override {
    const auto offsets = llvm::make_first_range(statements);
    return {offsets.begin(), offsets.end()};
  }

  [[nodiscard]] std::string constantData() const override {
    std::string data;
    for (const Section& section : program.sections.all)
      if (section.kind == Section::Kind::Data)
        data += section.bytes;
    return data;
  }

  Sources sources;
  Program program;
  std::vector<Fault> faults;

private:
  [[nodiscard]] Place placeOf(const KernelConfig& config, Field field) const {
    const KernelConfig::Setting* own = config.settingOf(field);
    const KernelConfig::Setting* shown = own != nullptr ? own : config.settingOf(Field::Descriptor);
    Place place = sources.placeOf(shown != nullptr ? shown->origin : config.origin);
    place.isSetting = own != nullptr;
    return place;
  }

  [[nodiscard]] Origin originOf(Offset offset) const {
    const auto next =
        std::ranges::upper_bound(statements, offset, {}, &std::pair<Offset, Origin>::first);
    return next == statements.begin() ? Origin() : std::prev(next)->second;
  }

  /// Puts the sections of code one after the other.
  void layOut() {
    for (const Section& section : program.sections.all) {
      const auto start = starts.emplace_back(static_cast<Offset>(storage.size()));
      if (section.kind != Section::Kind::Code || section.bytes.empty())
        continue;
      for (const auto& [offset, origin] : section.statements)
        statements.emplace_back(start + offset, origin);
      storage += section.bytes;
      storage.resize(llvm::alignTo<4>(storage.size()));
      functions[start] = {".text", start, 0, static_cast<Offset>(storage.size())};
    }
    code.bytes = asBytes(storage);
    code.names = std::move(program.symbols.names);
    for (auto [spelling, section] : llvm::zip(code.names.spellings, program.spellingSections))
      spelling.offset += starts[section];
    code.names.finish();
  }

  /// Returns the offset at which a kernel's label or own section starts, and the number of bytes
  /// from there to the end of the section.
  [[nodiscard]] std::pair<Offset, Offset> extentOf(const KernelConfig& config) const {
    const std::vector<Section>& all = program.sections.all;
    const Symbol* label = program.symbols.find(config.name);
    Value place = label != nullptr ? label->value.value_or(Value()) : Value();
    if (const Section* own = program.sections.find(".text " + config.name))
      place = {0, static_cast<int>(own - all.data())};
    if (place.section < 0 || all[place.section].kind != Section::Kind::Code || place.number < 0 ||
        place.number % 4 != 0 || place.number >= std::ssize(all[place.section].bytes))
      throw Error("the kernel '" + config.name + "' has no code" +
                  (program.sharesCode() ? " at an aligned label of its name" : ""));
    return {starts[place.section] + place.number, all[place.section].bytes.size() - place.number};
  }

  /// Returns the size of the header before a kernel's code, or 0 if there is none. In the Gallium
  /// format this depends on a version that the source need not state, so the bytes decide.
  [[nodiscard]] Offset headerSizeOf(Bytes start) const {
    if (!program.sharesCode() || !program.hasHeaders || start.size() <= kHeaderSize)
      return 0;
    const bool isBlank = asText(start).find_first_not_of('\0') >= kHeaderSize;
    return isBlank || isKernelHeader(start) || program.platform.format != BinaryFormat::Gallium
               ? kHeaderSize
               : 0;
  }

  void addKernel(const KernelConfig& config) {
    const auto [start, size] = extentOf(config);
    const Bytes bytes = code.bytes.subspan(start, size);
    const Offset headerSize = headerSizeOf(bytes);
    const Section* setup = program.sections.find(".setup " + config.name);
    Kernel kernel = kernelAt(config.name, start + headerSize);
    describeKernel(config, program.platform,
                   setup != nullptr ? asBytes(setup->bytes) : bytes.first(headerSize), kernel);
    const auto limit = static_cast<Offset>(llvm::alignTo<4>(start + size));
    functions.try_emplace(start, FunctionSymbol{"", start, 0, limit});
    functions[kernel.entry] = {config.name, kernel.entry, 0, limit, false, headerSize};
    kernels.push_back(std::move(kernel));
    configs.push_back(&config);
  }

  [[nodiscard]] Kernel kernelAt(const std::string& name, Offset entry) const {
    Kernel kernel;
    kernel.name = name;
    kernel.target = *program.target();
    kernel.code = &code;
    kernel.entry = entry;
    return kernel;
  }

  void findKernels(unsigned waveSize) {
    layOut();
    for (const KernelConfig& config : program.kernels) {
      try {
        addKernel(config);
      } catch (const Error& error) {
        faults.push_back({error.what(), config.origin});
      }
    }
    if (program.kernels.empty() && !storage.empty()) {
      Kernel& kernel = kernels.emplace_back(kernelAt(".text", 0));
      kernel.waveSize = kernel.processor().supportsWaveSize(waveSize) ? waveSize : 64;
      configs.push_back(&noConfig);
    }
    for (auto& [start, function] : functions) {
      if (!code.functions.empty())
        code.functions.back().limit = std::min(code.functions.back().limit, start);
      code.functions.push_back(std::move(function));
    }
  }

  std::string storage;
  std::vector<Offset> starts; ///< The offset of each section in `storage`.
  std::vector<std::pair<Offset, Origin>> statements;
  std::map<Offset, FunctionSymbol> functions;
  std::vector<const KernelConfig*> configs; ///< The configuration of each element of `kernels`.
  KernelConfig noConfig;
};

} // namespace

bool isClrxSource(llvm::StringRef text) {
  text.consume_front(kByteOrderMark);
  bool isClrx = false;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim();
    if (!line.starts_with("."))
      continue;
    const llvm::StringRef word = line.take_while(isWordCharacter);
    if (word.starts_with(".amdgcn_") || word.starts_with(".amdhsa_") ||
        word == ".amd_kernel_code_t")
      return false;
    for (const llvm::StringRef own :
         {".amd", ".amdcl2", ".gallium", ".rocm", ".rawcode", ".gpu", ".kernel", ".ifgpu",
          ".ifarch", ".iffmt", ".sgprsnum", ".vgprsnum"})
      isClrx |=
          word.equals_insensitive(own) && line.substr(word.size()).ltrim().find_first_of(":=") != 0;
  }
  return isClrx;
}

SourceResult readClrxSource(llvm::StringRef text, const std::string& name, const Options& options,
                            const TargetRequest& request, isa::DecoderPool& decoders) {
  constexpr size_t kMostShown = 20;
  requireWholeNumbers(options.definitions);
  auto module = std::make_unique<ClrxModule>(text, name, options, request, decoders);
  SourceResult result{
      nullptr, {}, *module->program.target(), module->program.stated.has_value(), Syntax::Clrx};
  for (const Fault& fault : llvm::ArrayRef(module->faults).take_front(kMostShown)) {
    Place place = module->sources.placeOf(fault.origin);
    result.errors.push_back({"", Severity::Error, fault.message, "", result.target.id(),
                             std::move(place.location), std::move(place.context)});
    result.errors.back().predicate = fault.message;
  }
  if (result.errors.empty()) {
    result.skippedComments = module->sources.skippedComments();
    result.module = std::move(module);
  } else {
    for (const SourceText& file : module->texts)
      result.filesRead.push_back(file.name);
  }
  return result;
}

} // namespace gcnregs::input
