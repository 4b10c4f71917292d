// Two kernels are copies if they have the same code, the same target, descriptor and metadata, and
// are checked with the same options. They may differ in their names and addresses. A wrong match
// would hide findings, so anything unusual means that a kernel is simply analysed.

#include "driver/clean_kernels.h"

#include "device/siblings.h"
#include "driver/wire.h"
#include "input/bytes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace gcnregs::driver {
namespace {

/// All reports are forgotten once they have this many digests, so that memory stays bounded.
constexpr size_t kMostDigests = 300'000;

Digest digestOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return {hash.low64, hash.high64};
}

template <typename Value>
Digest digestOfAll(llvm::ArrayRef<Value> values) {
  return digestOf({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
}

Digest combined(std::initializer_list<Digest> digests) { return digestOfAll<Digest>(digests); }

/// Whether the input says more about its instructions than their bytes do, as a source does.
bool saysMoreThanBytes(const input::Module& module) {
  // This binding stops compiling if `Code` gains a member, which then has to be considered here.
  const auto& [bytes, functions, pointers, undefinedSymbols, narrowSpellings, inlineAssembly,
               marksInlineAssembly, names] = module.code;
  return module.syntax || !undefinedSymbols.empty() || !narrowSpellings.empty() ||
         !inlineAssembly.empty() || marksInlineAssembly || !names.spellings.empty();
}

} // namespace

Digester::Digester(const input::Module& module, const Options& options,
                   const JobOptions& jobOptions)
    : module(module) {
  if (!saysMoreThanBytes(module) && !jobOptions.annotations && jobOptions.realDevice == nullptr)
    ofOptions = digestOf(encode(options));
}

std::optional<KernelDigests> Digester::digestsOf(const Kernel& kernel) const {
  const FunctionSymbol* symbol = module.code.functionAt(kernel.entry);
  if (!ofOptions || kernel.isWaveSizeGuessed || symbol == nullptr ||
      symbol->start != kernel.entry || symbol->fallsThrough)
    return std::nullopt;
  // Only the kernel's graph can tell whether the kernel reaches a function within its own bytes.
  if (const auto inner =
          std::ranges::lower_bound(module.functions, kernel.entry, {}, &Kernel::entry);
      inner != module.functions.end() && inner->entry < symbol->limit)
    return std::nullopt;
  const Bytes code = module.code.bytes.subspan(symbol->start, symbol->limit - symbol->start);
  // What is taken out of the shared settings goes into the digest of copies alone.
  Kernel shared = kernel;
  const Target target = std::exchange(shared.target, {eldestSiblingOf(kernel.target.processor)});
  const std::optional<std::uint64_t> agprs = std::exchange(shared.metadata.agprs, std::nullopt);
  const Digest ofSiblings =
      combined({*ofOptions, digestOf(input::asText(code)), digestOf(encodeSettings(shared))});
  return {{combined({ofSiblings, digestOf(encode(target)), {agprs.has_value(), agprs.value_or(0)}}),
           ofSiblings}};
}

std::optional<KernelDigests> completed(KernelDigests digests, const Kernel& kernel,
                                       const analysis::Analysis& analysis) {
  const analysis::Function& body = *analysis.body;
  if (!analysis.isExact() || analysis.functions.size() != 1 || body.instructions.empty() ||
      body.instructions.front().offset != kernel.entry ||
      body.instructions.back().end() > kernel.code->functionAt(kernel.entry)->limit ||
      llvm::any_of(body.blocks, [](const analysis::Block& block) {
        return block.runsOffTheEnd || block.isCall;
      }))
    return std::nullopt;
  // The same bytes may be another instruction on a sibling.
  llvm::SmallVector<const isa::Opcode*, 1024> opcodes;
  opcodes.resize_for_overwrite(body.instructions.size());
  const isa::Opcode** next = opcodes.data();
  for (const isa::Instruction& instruction : body.instructions) {
    if (instruction.operation() == isa::Operation::GetPc)
      return std::nullopt;
    *next++ = &instruction.opcode();
  }
  digests.ofSiblings = combined({digests.ofSiblings, digestOfAll<const isa::Opcode*>(opcodes)});
  return digests;
}

KernelReport CleanKernels::reportOf(Digest digest) const {
  KernelReport report;
  decode(reports.at(digest), report);
  return report;
}

void CleanKernels::add(const KernelDigests& digests, KernelReport report) {
  if (reports.size() >= kMostDigests) {
    reports.clear();
    memory.Reset();
  }
  report.name.clear();
  const llvm::StringRef encoded = llvm::StringRef(encode(report)).copy(memory);
  reports[digests.ofCopies] = encoded;
  reports[digests.ofSiblings] = encoded;
}

} // namespace gcnregs::driver
