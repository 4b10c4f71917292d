// Runs LLVM's assembler in memory. The assembler is set up as llvm-mc sets it up, except that a
// `Listener` sits between the generic parser and the AMDGPU parser to record what the source says.

#include "input/assembly/assembler.h"

#include "gcnregs/error.h"
#include "input/assembly/listener.h"
#include "input/included_files.h"
#include "isa/llvm_target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/MC/TargetRegistry.h>

namespace gcnregs::input {
namespace {

std::string featuresOf(const AssemblerMode& mode) {
  std::vector<std::string> features;
  for (const unsigned waveSize : {32U, 64U})
    if (mode.target.processor->supportsWaveSize(waveSize) &&
        (mode.waveSize == 0 || mode.waveSize == waveSize))
      features.emplace_back(isa::waveSizeFeature(waveSize));
  for (const auto& [name, setting] :
       {std::pair{"xnack", mode.target.xnack}, std::pair{"sramecc", mode.target.sramecc}})
    if (setting != Setting::Any)
      features.push_back(std::string(setting == Setting::On ? "+" : "-").append(name));
  if (mode.target.processor->generation >= 11)
    features.push_back((mode.isTrue16 ? "+" : "-") + isa::kTrue16Feature.str());
  return llvm::join(features, ",");
}

llvm::Triple tripleOf(Abi abi) {
  static constexpr std::array kSystems{"amdhsa", "mesa3d", "amdpal"};
  return {"amdgcn", "amd", kSystems.at(static_cast<size_t>(abi))};
}

/// Sets the predefined stepping symbol for a processor that LLVM does not know. Such a processor is
/// assembled as a similar one, but its source must still see the real version number.
void restoreStepping(const Processor& processor, llvm::MCContext& context) {
  if (!isa::isKnownToLlvm(processor) && !processor.isGeneric())
    context.getOrCreateSymbol(".amdgcn.gfx_generation_stepping")
        ->setVariableValue(llvm::MCConstantExpr::create(
            llvm::hexDigitValue(llvm::StringRef(processor.name).split('-').first.back()), context));
}

} // namespace

Assembly assemble(const Source& source, const AssemblerMode& mode,
                  const std::set<unsigned>& tracedBuffers) {
  const isa::LlvmTarget& llvm = isa::LlvmTarget::get();
  Assembly assembly;
  llvm::SourceMgr& sources = assembly.sources.manager();
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source.text, source.name), {});
  sources.setIncludeDirs(source.includeDirectories);
  sources.setVirtualFileSystem(source.files ? source.files
                                            : includedFiles(source.limits.unsavedFiles));

  const auto asmInfo = llvm.createAsmInfo();
  const llvm::Triple triple = tripleOf(mode.abi);
  const auto subtarget = llvm.createSubtarget(*mode.target.processor, featuresOf(mode), &triple);
  const auto ownedContext = llvm.createContext(*asmInfo, *subtarget, &sources);
  llvm::MCContext& context = *ownedContext;
  const std::unique_ptr<llvm::MCObjectFileInfo> fileInfo(
      llvm.target.createMCObjectFileInfo(context, /*PIC=*/false));
  context.setObjectFileInfo(fileInfo.get());

  llvm::raw_svector_ostream output(assembly.object);
  std::unique_ptr<llvm::MCAsmBackend> backend(
      llvm.target.createMCAsmBackend(*subtarget, *llvm.registers, llvm.options));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(output);
  std::unique_ptr<llvm::MCCodeEmitter> emitter(
      llvm.target.createMCCodeEmitter(*llvm.instructions, context));
  const std::unique_ptr<llvm::MCStreamer> streamer(llvm.target.createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer), std::move(emitter), *subtarget));

  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *asmInfo));
  const auto targetParser = llvm.createTargetParser(*subtarget, *parser);
  restoreStepping(*mode.target.processor, context);
  for (const Definition& definition : source.definitions)
    if (!definition.text)
      context.setSymbolValue(*streamer, definition.name, definition.value);

  Listener listener(*parser, *targetParser, mode, assembly, tracedBuffers, source.limits);
  listener.finish(parser->Run(/*NoInitialTextSection=*/false));
  if (!listener.guard.refusal.empty())
    throw Error(listener.guard.refusal);
  return assembly;
}

} // namespace gcnregs::input
