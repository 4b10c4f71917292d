// Two kernels are copies if they have the same code, the same target, descriptor and metadata, and
// are checked with the same options. They may differ in their names and addresses. A wrong match
// would hide findings, so anything unusual means that a kernel is simply analysed.

#include "driver/clean_kernels.h"

#include "driver/wire.h"
#include "input/bytes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <bit>

namespace gcnregs::driver {
namespace {

/// All reports are forgotten once there are this many, which take about 20 MB.
constexpr size_t kMostReports = 150'000;

KernelDigest digestOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return {hash.low64, hash.high64};
}

std::string bytesOf(KernelDigest digest) {
  const auto bytes = std::bit_cast<std::array<char, 16>>(std::array{digest.first, digest.second});
  return {bytes.begin(), bytes.end()};
}

/// Whether the input says more about its instructions than their bytes do, as a source does.
bool saysMoreThanBytes(const input::Module& module) {
  // This binding stops compiling if `Code` gains a member, which then has to be considered here.
  const auto& [bytes, functions, pointers, undefinedSymbols, narrowSpellings, inlineAssembly,
               marksInlineAssembly, names] = module.code;
  return module.syntax || !undefinedSymbols.empty() || !narrowSpellings.empty() ||
         !inlineAssembly.empty() || marksInlineAssembly || !names.spellings.empty();
}

} // namespace

KernelDigests::KernelDigests(const input::Module& module, const Options& options,
                             const JobOptions& jobOptions)
    : module(module) {
  if (!saysMoreThanBytes(module) && !jobOptions.annotations && jobOptions.realDevice == nullptr)
    prefix = bytesOf(digestOf(encode(options)));
}

std::optional<KernelDigest> KernelDigests::of(const Kernel& kernel) const {
  const FunctionSymbol* symbol = module.code.functionAt(kernel.entry);
  if (prefix.empty() || kernel.isWaveSizeGuessed || symbol == nullptr ||
      symbol->start != kernel.entry || symbol->fallsThrough)
    return std::nullopt;
  // Only the kernel's graph can tell whether the kernel reaches a function within its own bytes.
  if (const auto inner =
          std::ranges::lower_bound(module.functions, kernel.entry, {}, &Kernel::entry);
      inner != module.functions.end() && inner->entry < symbol->limit)
    return std::nullopt;
  const Bytes code = module.code.bytes.subspan(symbol->start, symbol->limit - symbol->start);
  return digestOf(prefix + bytesOf(digestOf(input::asText(code))) + encodeSettings(kernel));
}

bool isSelfContained(const Kernel& kernel, const analysis::Analysis& analysis) {
  const analysis::Function& body = *analysis.body;
  return analysis.isExact() && analysis.functions.size() == 1 && !body.instructions.empty() &&
         body.instructions.front().offset == kernel.entry &&
         body.instructions.back().end() <= kernel.code->functionAt(kernel.entry)->limit &&
         llvm::none_of(
             body.blocks,
             [](const analysis::Block& block) { return block.runsOffTheEnd || block.isCall; }) &&
         llvm::none_of(body.instructions, [](const isa::Instruction& instruction) {
           return instruction.operation() == isa::Operation::GetPc;
         });
}

KernelReport CleanKernels::reportOf(KernelDigest digest) const {
  KernelReport report;
  decode(reports.at(digest), report);
  return report;
}

void CleanKernels::add(KernelDigest digest, KernelReport report) {
  if (reports.size() == kMostReports) {
    reports.clear();
    memory.Reset();
  }
  report.name.clear();
  reports[digest] = llvm::StringRef(encode(report)).copy(memory);
}

} // namespace gcnregs::driver
