// Runs one job, which reads a file or one part of a container. `Job` identifies the format of the
// bytes, opens containers recursively, and passes each source, listing or binary to its reader. It
// tracks the current member's path, the nesting depth and the bytes decompressed so far.
//
// An error in one member becomes a failure for that member, and reading goes on. The job for a
// whole file leaves costly members to jobs of their own, so that they can be read in parallel.

#include "driver/pipeline.h"

#include "driver/examine.h"
#include "driver/folder_walk.h"
#include "driver/source_job.h"
#include "input/assembly/preprocessor.h"
#include "input/binary.h"
#include "input/bytes.h"
#include "input/container/container.h"
#include "input/elf/code_object.h"
#include "input/elf/target.h"
#include "input/format.h"
#include "input/listing/reader.h"
#include "input/listing/target.h"
#include "input/target_choice.h"
#include "support/format.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gcnregs::driver {
namespace {

using input::MemberKind;

constexpr const char* kUnopened = "it is an archive or compressed, but its name suggests no GPU "
                                  "code; to check it, name it on the command line";

constexpr const char* kUnincluded = "it is assembly that no checked source includes; to check it "
                                    "alone, name it on the command line";

/// Appends a member's name to the path of its container, which gives a path such as
/// "k.o/.hip_fatbin#2/hipv4-amdgcn-amd-amdhsa--gfx906".
std::string pathWithin(const std::string& outer, const std::string& name) {
  return outer.empty() || name.empty() || name.starts_with('#') ? outer + name : outer + "/" + name;
}

class Job : input::MemberVisitor {
public:
  Job(const Input& input, isa::DecoderPool& decoders, CleanKernels& cleanKernels,
      const std::function<void()>& onCodeObject)
      : input(input), options(*input.options), selection(options), decoders(decoders),
        cleanKernels(cleanKernels), onCodeObject(onCodeObject), budget{options.maxExpandedBytes} {}

  JobResult run(const std::optional<Part>& part) {
    isWholeFile = !part;
    path = part ? part->member : "";
    try {
      guarded([&] { readPart(part); });
    } catch (const input::ContainerTooLarge&) {
      job.parts.clear(); // `outcomeOfInput` gives the one message for the whole container.
    }
    job.expandedBytes = budget.total;
    return std::move(job);
  }

private:
  void readPart(const std::optional<Part>& part) {
    file = open();
    job.expansionLimit = budget.totalLimit =
        llvm::SaturatingMultiply(budget.limit, input::sharesOfContainer(file.size()));
    if (!part)
      return read(file, MemberKind::File);
    const Bytes bytes = input::slice(file, part->offset, part->size, "the member");
    if (part->zipEntry)
      input::openZip(bytes, part->zipEntry, budget, *this);
    else
      read(bytes, part->kind);
  }
  void guarded(llvm::function_ref<void()> action) {
    try {
      action();
    } catch (const Error& error) {
      damaged("", error.what());
    }
  }

  Bytes open() {
    if (input.contents)
      return input::asBytes(*input.contents);
    auto opened = llvm::MemoryBuffer::getFile(input.path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false);
    if (!opened)
      throw Error("cannot be read: " + opened.getError().message());
    buffer = std::move(*opened);
    return input::asBytes(buffer->getBuffer());
  }

  void member(const std::string& name, Bytes bytes, MemberKind kind) override {
    // A member without a name is the outer member unwrapped, so it inherits the kind `GpuCode`.
    if (name.empty() && kind == MemberKind::Any)
      kind = outerKind == MemberKind::GpuCode ? outerKind : kind;
    const llvm::SaveAndRestore outer(path, pathWithin(path, name));
    const llvm::SaveAndRestore level(depth, depth + 1);
    guarded([&] {
      if (depth > options.maxNesting)
        throw Error(
            formatted("containers are nested more than {} deep; --max-nesting raises the limit",
                      options.maxNesting));
      read(bytes, kind);
    });
  }

  void launchedMember(const std::string& name, Bytes bytes, const Launch& launch) override {
    const llvm::SaveAndRestore outer(statedLaunch, launch);
    member(name, bytes, MemberKind::GpuCode);
  }

  void damaged(const std::string& name, const std::string& reason) override {
    job.outcome.result.failures.push_back({input.path, pathWithin(path, name), reason});
  }

  void codeLiesIn(const std::string& files) override {
    job.elsewhere.push_back(
        {input.path, path, formatted("it loads GPU code from {}; check that as well", files)});
  }

  bool defer(const std::string& name, Bytes zip, std::uint64_t entry) override {
    return defer(zip, {.member = pathWithin(path, name), .zipEntry = entry});
  }

  /// Leaves a byte range of the file to a job of its own, so that workers share a large library.
  /// Returns false if the caller must read the bytes itself, as when they were decompressed.
  bool defer(Bytes bytes, Part part) {
    part.offset = reinterpret_cast<std::uintptr_t>(bytes.data()) -
                  reinterpret_cast<std::uintptr_t>(file.data());
    part.size = bytes.size();
    if (!isWholeFile || part.offset >= file.size() || !isRereadable())
      return false;
    job.parts.push_back(std::move(part));
    return true;
  }

  [[nodiscard]] bool isRereadable() const {
    return input.contents || buffer->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap;
  }

  [[nodiscard]] bool isTop() const { return isWholeFile && depth == 0; }
  [[nodiscard]] bool isNamed() const { return isTop() && input.isNamed; }
  [[nodiscard]] const std::string& name() const { return path.empty() ? input.path : path; }
  [[nodiscard]] const std::vector<Target>& devices() const {
    return options.devices.empty() ? options.fallbackDevices : options.devices;
  }

  void skip(std::string reason) {
    job.outcome.result.skipped.push_back({input.path, path, std::move(reason)});
  }

  void read(Bytes bytes, MemberKind kind) {
    using enum input::Format;
    const llvm::SaveAndRestore outer(outerKind, kind);
    const bool mayBeSource = isNamed() || input::hasSourceExtension(name());
    auto [format, reason] = input::identify(bytes, mayBeSource);
    // A zip file's directory is at its end, so the file may start with a script or a program.
    if ((format == Other || format == HostFile) && input::hasZipExtension(name()) &&
        input::hasZipDirectory(bytes))
      format = Zip;
    if (format == Intermediate && input.jobOptions.targetsOnly && path.ends_with(kSpirvTarget)) {
      ++job.outcome.result.codeObjects;
      return job.outcome.entries.push_back({input.path, path, std::string(kSpirvTarget)});
    }
    // The inline assembly of a HIP source can make it look like assembly.
    if (format == Other || format == Assembly)
      refuseIfUncompiled();
    const bool isCostly = format == CodeObject ||
                          (format == Stream && kind == MemberKind::GpuCode) ||
                          input::asText(bytes).starts_with("CCOB");
    if (isCostly && depth != 0 && defer(bytes, {.member = path, .kind = kind}))
      return;
    const bool opensArchives =
        isNamed() || kind == MemberKind::GpuCode || input::hasArchiveExtension(name());
    switch (format) {
    case Assembly: return readSource(input::asText(bytes));
    case Listing: return readListing(input::asText(bytes));
    case CodeObject:
    case Catalyst:
    case Amdcl2: return readBinary(format, bytes);
    case Offload: return input::openOffloadSequence(bytes, budget, *this);
    case HostFile: return readHostFile(bytes);
    case Archive: return input::openArchive(bytes, input.path, *this);
    case Gallium: return input::openGallium(bytes, *this);
    case Kpack: return input::openKpack(bytes, *this);
    case Aks2: return input::openAks2(bytes, budget, *this);
    case Zip: return opensArchives ? input::openZip(bytes, {}, budget, *this) : skip(kUnopened);
    case Stream: return opensArchives ? input::openStream(bytes, budget, *this) : skip(kUnopened);
    case Unusable: throw Error(std::string(reason));
    case Intermediate:
    case Other: return passOver(bytes, kind, format, reason);
    }
  }

  /// Handles bytes that show no GPU code. A source may still get such code from its includes.
  void passOver(Bytes bytes, MemberKind kind, input::Format format, std::string_view reason) {
    if (reason == input::kNoAssembly && isTop() && readThroughIncludes(input::asText(bytes)))
      return;
    if (isNamed())
      throw Error(std::string(reason));
    if (format == input::Format::Other)
      refuseIfMisnamed(bytes, kind);
    if (input::hasSourceExtension(name()) || format == input::Format::Intermediate)
      skip(std::string(reason));
    // If a source does include the file, the workspace drops this outcome.
    else if (isTop() && input::hasIncludeExtension(name()) &&
             input::identify(bytes, true).format == input::Format::Assembly)
      skip(kUnincluded);
  }

  void refuseIfUncompiled() const {
    if (const std::optional<std::string> advice =
            isNamed() ? input::adviceToCompile(input.path, devices()) : std::nullopt)
      throw Error(*advice);
  }

  void refuseIfMisnamed(Bytes bytes, MemberKind kind) const {
    const std::string_view damage =
        kind == MemberKind::GpuCode
            ? input::kNoCodeObject
            : input::damageOfUnknownFile(name(), bytes, kind != MemberKind::File);
    if (!damage.empty())
      throw Error(std::string(damage));
  }

  void readHostFile(Bytes bytes) {
    if (outerKind == MemberKind::GpuCode)
      throw Error(
          "it is damaged: it is named as AMD GPU code, but its header names another machine");
    input::openHostFile(bytes, *this);
    if (const auto folder = isNamed() ? tensileFolderOf(input.path) : std::nullopt)
      codeLiesIn(*folder);
  }

  /// The `Input` for a member of a container. A member has no path on disk, so no file beside it is
  /// read, and it cannot be rewritten with fixes or annotations.
  [[nodiscard]] Input memberInput() const {
    Input member{"", input.options, false, {}, input.jobOptions};
    member.jobOptions.fixes = JobOptions::Fixes::None;
    member.jobOptions.marksLines = member.jobOptions.dependencies = false;
    return member;
  }

  void readSource(llvm::StringRef text) {
    if (!isTop() && (text.contains_insensitive(".include") || text.contains(".incbin") ||
                     input::needsPreprocessor(path, text, options)))
      return skip("it is a source that needs other files or the C preprocessor; unpack it");
    // An excerpt of a disassembly listing has no headings, and often assembles as a source. If that
    // gives no kernel, the text is read as a listing, from the encodings on its lines.
    const bool mayBeListing = input::listing::isAllEncoded(text);
    Outcome outcome = checkSource(isTop() ? input : memberInput(), text, selection, decoders);
    if (mayBeListing && outcome.result.kernels.empty())
      return readListing(text);
    add(std::move(outcome));
  }

  /// Preprocesses a file that shows no GPU code itself, since all the code of a `.S` file may come
  /// from its headers. A file found in a folder is skipped if that fails: it may be for a CPU, and
  /// need headers that only its own build has. Returns whether the file was checked or skipped.
  bool readThroughIncludes(llvm::StringRef text) {
    if (!input::needsPreprocessor(input.path, text, options))
      return false;
    try {
      const input::Preprocessed whole(input.path, text, options,
                                      devices().empty() ? nullptr : devices().front().processor);
      if (input::identify(input::asBytes(whole.text), true).format != input::Format::Assembly)
        return false;
    } catch (const Error& error) {
      if (isNamed())
        throw;
      skip(formatted("it has no AMD GPU code of its own, and {}", error.what()));
      return true;
    }
    readSource(text);
    return true;
  }

  void readListing(llvm::StringRef text) {
    input::listing::Listing listing = input::listing::parse(text, options.maxExpandedBytes);
    const input::TargetChoice choice = chooseTarget(listing, options, decoders);
    if (!isWanted(choice))
      return;
    const auto module = input::readListing(std::move(listing), {isTop() ? input.path : "", text},
                                           choice.target, options.waveSize, decoders);
    examineModule(*module, choice);
  }

  void readBinary(input::Format format, Bytes bytes) {
    std::vector<Target> targets;
    try {
      targets = input::targetsOf(format, bytes);
    } catch (const input::UnknownProcessor& error) {
      // Every requested device is known, so code for an unknown processor is not for any of them.
      if ((options.devices.empty() && !input.jobOptions.targetsOnly) || isNamed())
        throw;
      job.otherTargets.emplace_back("an unknown processor");
      Result& result = job.outcome.result;
      return (input.jobOptions.targetsOnly ? result.assumed : result.skipped)
          .push_back({input.path, path, formatted("passed over, since {}", error.what())});
    }
    const input::TargetChoice choice = input::chooseTarget(targets, options);
    if (!isWanted(choice))
      return;
    if (!input.jobOptions.targetsOnly)
      return examineModule(*input::readBinary(format, bytes, choice.target, options.waveSize),
                           choice);
    const bool isGeneric =
        format == input::Format::CodeObject && choice.target.processor->isGeneric();
    ++job.outcome.result.codeObjects;
    job.outcome.entries.push_back({input.path, path, choice.target.id(),
                                   isGeneric ? input::genericVersionOf(bytes) : 0,
                                   input::kernelNamesOf(format, bytes, choice.target),
                                   format == input::Format::CodeObject
                                       ? input::obstacleToLoading(bytes, name().ends_with(".o"))
                                       : ""});
  }

  /// Whether code for this target is to be analysed. If not, the reason is recorded in the result.
  bool isWanted(const input::TargetChoice& choice) {
    if (!choice.isWanted) {
      job.otherTargets.push_back(choice.target.id());
    } else if (const auto lack = lackOf(choice.target, options.requiredFeatures)) {
      job.outcome.unfit.push_back({input.path, choice.target.id(), Status::Skip, *lack});
      skip(*lack);
    } else {
      return true;
    }
    return false;
  }

  void examineModule(input::Module& module, const input::TargetChoice& choice) {
    for (Kernel& kernel : module.kernels)
      kernel.launch.overlay(statedLaunch);
    if (!choice.assumption.empty())
      module.assumptions.push_back(choice.assumption);
    Outcome outcome =
        examine(module, isTop() ? input : memberInput(), selection, decoders, {}, &cleanKernels);
    outcome.syntax = module.syntax;
    add(std::move(outcome));
  }

  void add(Outcome outcome) {
    Result& result = outcome.result;
    auto name = [&](auto& item) {
      if (item.file.empty()) {
        item.file = input.path;
        item.member = path;
      }
    };
    auto nameKernel = [&](KernelReport& kernel) {
      name(kernel);
      for (LowerBound& bound : kernel.lowerBounds)
        name(bound.location);
    };
    std::ranges::for_each(result.kernels, nameKernel);
    std::ranges::for_each(result.failures, name);
    std::ranges::for_each(result.assumed, name);
    std::ranges::for_each(result.skipped, name);
    std::ranges::for_each(outcome.unfit, [&](Verdict& verdict) { verdict.file = input.path; });
    std::erase(outcome.dependencies, "");
    for (Usage& usage : outcome.usages)
      name(usage.ifUnused.location);
    auto nameFinding = [&](Finding& finding) {
      name(finding.location);
      for (Note& note : finding.notes)
        name(note.location);
      if (!isTop())
        finding.fix.reset();
    };
    std::ranges::for_each(result.findings, nameFinding);
    for (Fault& fault : outcome.faults)
      std::ranges::for_each(fault.occurrences, nameFinding, &Occurrence::finding);
    for (Annotation& annotation : outcome.annotations) {
      nameKernel(annotation.kernel);
      for (Row& row : annotation.rows)
        if (outcome.syntax && !isTop())
          row.compiledFrom = path;
    }
    if (!isTop())
      outcome.syntax.reset();
    job.outcome.append(std::move(outcome));
    // Trim the decode caches now, since one member of an archive can hold thousands of code
    // objects.
    decoders.trim();
    if (depth != 0 && onCodeObject)
      onCodeObject();
  }

  const Input& input;
  const Options& options;
  const Selection selection;
  isa::DecoderPool& decoders;
  CleanKernels& cleanKernels;
  const std::function<void()>& onCodeObject;
  input::ExpansionBudget budget;
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  Bytes file;
  bool isWholeFile = true;
  /// The path, within the file, of the member being read. It is empty for the file itself.
  std::string path;
  /// The kind of the member being read.
  MemberKind outerKind = MemberKind::Any;
  /// The launch that the container gives for the member being read.
  Launch statedLaunch;
  unsigned depth = 0;
  JobResult job;
};

} // namespace

JobResult Pipeline::run(const Input& input, const std::optional<Part>& part,
                        const std::function<void()>& onCodeObject) {
  return Job(input, decoders, cleanKernels, onCodeObject).run(part);
}

} // namespace gcnregs::driver
