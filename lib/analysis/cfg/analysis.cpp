// Finds all the code that a kernel can reach, and sums up the registers that this code uses. The
// analyzer keeps one `Program` for each code object and decoder, so that kernels share their
// callees. If a jump or call has an unknown target, the unvisited code of the same symbol is
// presumed to be reachable, and the kernel is built again with that code until no more turns up.

#include "analysis/cfg/analysis.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/cfg/presumed_code.h"
#include "analysis/launch/allocation.h"
#include "isa/llvm_target.h"
#include "model/figures.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <limits>

namespace gcnregs::analysis {
namespace {

struct ImprecisionText {
  std::string_view reason;
  std::string_view message;
};

/// The report's identifier and message for each kind of imprecision, in the order of `Imprecision`.
constexpr std::array<ImprecisionText, kImprecisionCount> kImprecisionTexts{{
    {"unknown-instruction", "this is no instruction that LLVM knows"},
    {"branch-out-of-code", "this branches to a place outside the code"},
    {"undefined-name", "an operand is an undefined name, which may be meant as a register"},
    {"unknown-jump", "the target of this jump is not known"},
    {"unknown-call", "the target of this call is not known"},
    {"external-call", "this calls a function outside the code object"},
    {"indexed-registers", "this indexes registers by a value that is known only at run time"},
    {"image-address", "this image instruction does not encode how many VGPRs its address takes"},
    {"unknown-banks", "this sets the VGPR banks from a register"},
}};

unsigned clampedCount(std::int64_t count) {
  return static_cast<unsigned>(
      std::clamp<std::int64_t>(count, 0, std::numeric_limits<unsigned>::max()));
}

/// How many instructions of a function lie in none of `ranges`, which are in order.
unsigned countOutside(const Function& function, std::span<const Instructions> ranges) {
  auto lastOffset = [](Instructions range) { return range.back().offset; };
  size_t count = function.instructions.size();
  for (const Instructions own : function.ranges)
    for (auto other = std::ranges::lower_bound(ranges, own.front().offset, {}, lastOffset);
         other != ranges.end() && other->front().offset <= lastOffset(own); ++other)
      count -= std::ranges::upper_bound(own, lastOffset(*other), {}, &Instruction::offset) -
               std::ranges::lower_bound(own, other->front().offset, {}, &Instruction::offset);
  return static_cast<unsigned>(count);
}

/// A chip whose SRAM ECC is turned off runs code as if it had no ECC.
Hardware hardwareOf(const Target& target) {
  const Hardware& chip = *target.processor;
  Hardware hardware = chip;
  if (target.sramecc == Setting::Off)
    hardware.sramecc = Support::No;
  return hardware;
}

Analysis analyzeWith(const Kernel& kernel, Program& program, std::span<const Offset> presumed) {
  llvm::SmallVector<Offset, 2> entries{kernel.entry};
  if (kernel.hasLateEntry() && kernel.code->functionAt(kernel.entry + kPreloadEntry) ==
                                   kernel.code->functionAt(kernel.entry))
    entries.push_back(kernel.entry + kPreloadEntry);
  // Code without a kernel descriptor may be an ordinary function, so it is taken to have a return
  // address in the standard registers.
  const FunctionKey key{kernel.entry,
                        kernel.descriptor ? std::nullopt : std::optional(convention::kLink)};
  Analysis analysis;
  analysis.decoder = &program.decoder;
  analysis.body = program.buildKernel(key, entries, presumed);
  const CalleeClosure& callees = program.calleesOf(*analysis.body);
  analysis.add(*analysis.body);
  analysis.add(callees);
  analysis.functions = {analysis.body.get()};
  llvm::append_range(analysis.functions, callees.functions);
  analysis.instructions = callees.instructions + countOutside(*analysis.body, callees.ranges);
  return analysis;
}

/// Returns the offsets at which unvisited code starts, within each symbol that contains a jump or
/// call to an unknown target.
std::vector<Offset> sweepOpenSymbols(const Function& body, Program& program) {
  const CalleeClosure& callees = program.calleesOf(body);
  std::vector<const FunctionSymbol*> symbols = body.openSymbols;
  llvm::append_range(symbols, callees.openSymbols);
  std::ranges::sort(symbols);
  symbols.erase(llvm::unique(symbols), symbols.end());
  if (symbols.empty())
    return {};
  std::vector<Instructions> covered = body.ranges;
  llvm::append_range(covered, callees.ranges);
  return findSkippedCode(program, symbols, withoutOverlaps(std::move(covered)));
}

} // namespace

bool Analysis::isExact() const {
  return isDecoded && std::ranges::none_of(imprecisions, &Occurrences::count);
}

bool Analysis::callsUnknownCode() const {
  return imprecision(Imprecision::UnknownCall).count +
             imprecision(Imprecision::ExternalCall).count !=
         0;
}

Occurrences Analysis::notUnderstood() const {
  Occurrences all;
  for (const Imprecision kind :
       {Imprecision::NotUnderstood, Imprecision::BranchesOut, Imprecision::UndefinedName})
    all.add(imprecision(kind));
  return all;
}

Analysis Analyzer::analyze(const Kernel& kernel) {
  if (isa::obstacleToDecoding(kernel.processor())) {
    Analysis analysis;
    analysis.isDecoded = false;
    analysis.body = std::make_unique<Function>();
    return analysis;
  }
  isa::Decoder& decoder = decoders.get(kernel.processor(), kernel.waveSize);
  Program& program = programs
                         .try_emplace({kernel.code, &decoder, kernel.target.sramecc}, *kernel.code,
                                      hardwareOf(kernel.target), kernel.waveSize, decoder)
                         .first->second;
  // If a function jumps to an unknown address, all code under its symbol is presumed to run. That
  // code can make the target of another jump unknown, so the analysis is repeated until no more
  // code is added.
  for (llvm::SetVector<Offset> presumed;;) {
    Analysis analysis = analyzeWith(kernel, program, presumed.getArrayRef());
    if (presumed.set_union(sweepOpenSymbols(*analysis.body, program)))
      continue;
    if (presumed.empty())
      return analysis;
    if (const std::vector<Offset> own = presumedStartsBeyondDoubt(*analysis.body);
        own.size() != analysis.body->presumed.size())
      analysis.beyondDoubt = std::make_unique<Analysis>(analyzeWith(kernel, program, own));
    return analysis;
  }
}

KernelReport reportOf(const Kernel& kernel, const Analysis& analysis) {
  const isa::Footprint& used = analysis.used;
  KernelReport report;
  report.name = kernel.name;
  report.target = kernel.target.id();
  report.waveSize = kernel.waveSize;
  report.isCompiled = kernel.byCompiler;
  report.instructions = analysis.instructions;
  report.incomplete = analysis.notUnderstood().count != 0 || !analysis.isDecoded;
  report.referenced = {used.vgprs, used.agprs, used.sgprs, used.vcc, analysis.isExact()};
  for (const auto& [imprecision, occurrences] : llvm::zip(kImprecisionTexts, analysis.imprecisions))
    if (occurrences.count != 0)
      report.lowerBounds.push_back(
          {std::string(imprecision.reason), std::string(imprecision.message), occurrences.count});
  if (const Metadata& metadata = kernel.metadata; metadata.spilledVgprs || metadata.spilledSgprs)
    report.spills = {static_cast<unsigned>(metadata.spilledVgprs.value_or(0)),
                     static_cast<unsigned>(metadata.spilledSgprs.value_or(0))};
  if (!kernel.descriptor)
    return report;

  const Descriptor& descriptor = *kernel.descriptor;
  report.declared = {descriptor.vgprs, descriptor.sgprs};
  if (kernel.declared) {
    report.declared = {clampedCount(kernel.declared->vgprs), clampedCount(kernel.declared->sgprs)};
    report.declaredIsExact = true;
  }
  report.allocated = allocationOf(kernel, descriptor);
  report.accumOffset = descriptor.accumOffset;
  report.ldsBytes = descriptor.ldsBytes;
  report.scratchBytes = descriptor.scratchBytes;
  report.hasDynamicStack = descriptor.dynamicStack;
  report.needsLaunchLds =
      kernel.metadata.takesDynamicLds || (descriptor.ldsBytes == 0 && !descriptor.isGraphics &&
                                          analysis.has(isa::Property::AccessesLds));
  report.resources = ownResourcesOf(kernel, descriptor, used);
  report.requiresWorkgroupSize =
      kernel.metadata.requiredWorkgroupSize && !descriptor.splitWorkgroups;
  report.launch = kernel.launch;
  rateOccupancy(report, kernel.processor());
  return report;
}

} // namespace gcnregs::analysis
