#include "driver/pipeline.h"

#include "driver/examine.h"
#include "input/assembly/source.h"
#include "input/bytes.h"
#include "input/elf/code_object.h"
#include "input/format.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gcnregs::driver {
namespace {

class Job {
public:
  Job(const Input& input, isa::DecoderPool& decoders)
      : input(input), options(*input.options), selection(options), decoders(decoders) {}

  JobResult run(const std::optional<Part>& part) {
    const std::string member = part ? part->member : "";
    try {
      const Bytes bytes = open();
      read(part ? input::slice(bytes, part->offset, part->size, "the member") : bytes, member);
    } catch (const Error& error) {
      outcome.result.failures.push_back({input.path, member, error.what()});
    }
    return std::move(outcome);
  }

private:
  Bytes open() {
    if (input.contents)
      return input::asBytes(*input.contents);
    auto opened = llvm::MemoryBuffer::getFile(input.path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false);
    if (!opened)
      throw Error("cannot be read: " + opened.getError().message());
    file = std::move(*opened);
    return input::asBytes(file->getBuffer());
  }

  void read(Bytes bytes, const std::string& member) {
    const bool mayBeSource = input.isNamed || input::hasSourceExtension(input.path);
    const auto [format, reason] = input::identify(bytes, mayBeSource);
    switch (format) {
    case input::Format::Assembly: return readSource(bytes);
    case input::Format::CodeObject: return readCodeObject(bytes, member);
    case input::Format::Container:
      throw Error("containers cannot be read yet; extract its code objects first");
    case input::Format::Unusable: throw Error(std::string(reason));
    case input::Format::Other:
      if (input.isNamed)
        throw Error(std::string(reason));
      if (mayBeSource)
        outcome.result.skipped.push_back({input.path, member, std::string(reason)});
    }
  }

  void readSource(Bytes text) {
    input::SourceResult source = input::readSource(text, input.path, options);
    if (source.module)
      return add(examine(*source.module, selection, decoders), "");
    if (!selection.includesRule(rules::kAssemblerRule))
      throw Error("it does not assemble: " + source.errors.front().message);
    Result result;
    result.findings = std::move(source.errors);
    for (Finding& finding : result.findings)
      finding.rule = rules::kAssemblerRule;
    add(std::move(result), "");
  }

  void readCodeObject(Bytes bytes, const std::string& member) {
    const Target target = input::targetOfCodeObject(bytes);
    if (options.device && !runsOn(target, *options.device))
      return outcome.otherTargets.push_back(target.id());
    input::CodeObject object(bytes, target, options.waveSize);
    add(examine(object, selection, decoders), member);
  }

  void add(Result result, const std::string& member) {
    auto name = [&](auto& item) {
      if (item.file.empty()) {
        item.file = input.path;
        item.member = member;
      }
    };
    std::ranges::for_each(result.kernels, name);
    std::ranges::for_each(result.failures, name);
    for (Finding& finding : result.findings) {
      name(finding.location);
      for (Note& note : finding.notes)
        name(note.location);
    }
    result.codeObjects = 1;
    outcome.result.append(std::move(result));
  }

  const Input& input;
  const Options& options;
  const Selection selection;
  isa::DecoderPool& decoders;
  std::unique_ptr<llvm::MemoryBuffer> file;
  JobResult outcome;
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
  return resultOfInput(input, std::move(jobs));
}

} // namespace gcnregs::driver
