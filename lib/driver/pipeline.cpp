#include "driver/pipeline.h"

#include "driver/examine.h"
#include "driver/source_job.h"
#include "driver/verdicts.h"
#include "input/binary.h"
#include "input/bytes.h"
#include "input/container/container.h"
#include "input/elf/target.h"
#include "input/format.h"
#include "input/target_choice.h"
#include "support/format.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gcnregs::driver {
namespace {

/// "k.o/.hip_fatbin#2/hipv4-amdgcn-amd-amdhsa--gfx906".
std::string pathWithin(const std::string& outer, const std::string& name) {
  return outer.empty() || name.empty() || name.starts_with('#') ? outer + name : outer + "/" + name;
}

/// Whether the last name of the path is that of a bundle's entry for an AMD GPU.
bool isNamedForGpu(llvm::StringRef path) {
  const llvm::StringRef name = path.substr(path.rfind('/') + 1);
  return name.contains("amdgcn-amd-") && !name.contains('.');
}

class Job : input::MemberVisitor {
public:
  Job(const Input& input, isa::DecoderPool& decoders)
      : input(input), options(*input.options), selection(options), decoders(decoders) {}

  JobResult run(const std::optional<Part>& part) {
    isWholeFile = !part;
    path = part ? part->member : "";
    guarded([&] {
      file = open();
      read(part ? input::slice(file, part->offset, part->size, "the member") : file);
    });
    return std::move(job);
  }

private:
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

  void member(const std::string& name, Bytes bytes) override {
    const llvm::SaveAndRestore outer(path, pathWithin(path, name));
    const llvm::SaveAndRestore level(depth, depth + 1);
    guarded([&] {
      if (depth > options.maxNesting)
        throw Error(
            formatted("containers are nested more than {} deep; --max-nesting raises the limit",
                      options.maxNesting));
      read(bytes);
    });
  }

  void damaged(const std::string& name, const std::string& reason) override {
    job.outcome.result.failures.push_back({input.path, pathWithin(path, name), reason});
  }

  /// Leaves a member of the file to a job of its own, so that workers share a large library.
  bool defer(Bytes bytes) {
    const auto offset = reinterpret_cast<std::uintptr_t>(bytes.data()) -
                        reinterpret_cast<std::uintptr_t>(file.data());
    if (!isWholeFile || depth == 0 || offset >= file.size() || !isRereadable())
      return false;
    job.parts.push_back({offset, bytes.size(), path});
    return true;
  }

  [[nodiscard]] bool isRereadable() const {
    return input.contents || buffer->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap;
  }

  void read(Bytes bytes) {
    using enum input::Format;
    const bool isTop = isWholeFile && depth == 0;
    const bool mayBeSource = isTop && (input.isNamed || input::hasSourceExtension(input.path));
    const auto [format, reason] = input::identify(bytes, mayBeSource);
    const bool isCostly = format == CodeObject || input::asText(bytes).starts_with("CCOB");
    if (isCostly && defer(bytes))
      return;
    switch (format) {
    case Assembly: return add(checkSource(input, input::asText(bytes), selection, decoders));
    case CodeObject:
    case Catalyst:
    case Amdcl2: return readBinary(format, bytes);
    case Offload: return input::openOffloadSequence(bytes, options.maxExpandedBytes, *this);
    case HostFile: return input::openHostFile(bytes, *this);
    case Archive: return input::openArchive(bytes, input.path, *this);
    case Gallium: return input::openGallium(bytes, *this);
    case Unusable: throw Error(std::string(reason));
    case Intermediate:
    case Other:
      if (isTop && input.isNamed)
        throw Error(std::string(reason));
      if (format == Other && isNamedForGpu(path))
        throw Error("it is damaged: it is named as AMD GPU code, but is no code object");
      if (mayBeSource || format == Intermediate)
        job.outcome.result.skipped.push_back({input.path, path, std::string(reason)});
    }
  }

  void readBinary(input::Format format, Bytes bytes) {
    const input::TargetChoice choice =
        input::chooseTarget(input::targetsOf(format, bytes), options);
    if (!choice.isWanted)
      return job.otherTargets.push_back(choice.target.id());
    if (const std::optional<std::string> lack = lackOf(choice.target, options.requiredFeatures)) {
      job.outcome.unfit.push_back({input.path, choice.target.id(), Status::Skip, *lack});
      return job.outcome.result.skipped.push_back({input.path, path, *lack});
    }
    if (input.wishes.targetsOnly) {
      ++job.outcome.result.codeObjects;
      const bool isGeneric =
          format == input::Format::CodeObject && choice.target.processor->isGeneric();
      return job.outcome.offers.push_back(
          {path, choice.target.id(), isGeneric ? input::genericVersionOf(bytes) : 0});
    }
    const auto module = input::readBinary(format, bytes, choice.target, options.waveSize);
    if (!choice.assumption.empty())
      module->assumptions.push_back(choice.assumption);
    add(examine(*module, selection, input.wishes, decoders));
  }

  void add(Outcome outcome) {
    Result& result = outcome.result;
    auto name = [&](auto& item) {
      if (item.file.empty()) {
        item.file = input.path;
        item.member = path;
      }
    };
    std::ranges::for_each(result.kernels, name);
    std::ranges::for_each(result.failures, name);
    std::ranges::for_each(result.assumed, name);
    for (Finding& finding : result.findings) {
      name(finding.location);
      for (Note& note : finding.notes)
        name(note.location);
    }
    for (Annotation& annotation : outcome.annotations)
      name(annotation.kernel);
    job.outcome.append(std::move(outcome));
  }

  const Input& input;
  const Options& options;
  const Selection selection;
  isa::DecoderPool& decoders;
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  Bytes file;
  bool isWholeFile = true;
  std::string path; ///< Of the member being read.
  unsigned depth = 0;
  JobResult job;
};

} // namespace

JobResult Pipeline::run(const Input& input, const std::optional<Part>& part) {
  decoders.trim();
  return Job(input, decoders).run(part);
}

Result Pipeline::runAll(const Input& input) {
  std::vector<JobResult> jobs;
  jobs.push_back(run(input, std::nullopt));
  for (const Part& part : std::exchange(jobs.front().parts, {}))
    jobs.push_back(run(input, part));
  Outcome outcome = outcomeOfInput(input, std::move(jobs));
  judgeByDevice(input, outcome);
  outcome.settleClauses();
  return std::move(outcome.result);
}

} // namespace gcnregs::driver
