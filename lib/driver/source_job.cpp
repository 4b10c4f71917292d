#include "driver/source_job.h"

#include "driver/examine.h"
#include "gcnregs/error.h"
#include "input/assembly/source.h"
#include "input/bytes.h"
#include "input/clrx/reader.h"
#include "project/comments.h"
#include "project/fixes.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::driver {
namespace {

using Fixes = Wishes::Fixes;

/// Raising a shared accum_offset can call for a higher count in another kernel.
constexpr unsigned kMostFixRounds = 4;

std::vector<Edit> editsOf(const Result& result, Fixes wanted) {
  std::vector<Edit> edits;
  for (const Finding& finding : result.findings)
    if (finding.fix && (finding.fix->isSafe || wanted == Fixes::All))
      llvm::append_range(edits, finding.fix->edits);
  return edits;
}

/// A finding that the fixes brought about. An overflow that became a lesser fault is none.
const Finding* findNewFault(const Result& before, const Result& after) {
  std::set<std::tuple<std::string_view, std::string_view, std::string_view>> known;
  for (const Finding& finding : before.findings)
    known.emplace(finding.rule, finding.kernel, finding.target);
  for (const Finding& finding : after.findings)
    if (!known.contains({finding.rule, finding.kernel, finding.target}) &&
        (finding.severity == Severity::Error || !finding.fix))
      return &finding;
  return nullptr;
}

class SourceJob {
public:
  SourceJob(const Input& input, const Selection& selection, isa::DecoderPool& decoders)
      : input(input), options(selection.options), selection(selection), decoders(decoders) {}

  Outcome check(llvm::StringRef text) {
    std::vector<const Feature*> required = project::findRequirements(text);
    llvm::append_range(required, options.requiredFeatures);
    Outcome outcome;
    const bool isClrx = options.syntax ? options.syntax == Syntax::Clrx : input::isClrxSource(text);
    const bool isChosen = !options.devices.empty();
    const std::vector<Target>& devices = isChosen ? options.devices : options.fallbackDevices;
    for (size_t index = 0; index < std::max<size_t>(devices.size(), 1); ++index) {
      input::Aim aim{.device = {}, .fallback = {}, .waveSize = options.waveSize};
      if (!devices.empty())
        (isChosen ? aim.device : aim.fallback) = devices[index];
      input::SourceResult source =
          isClrx ? input::readClrxSource(text, input.path, options, aim, decoders)
                 : input::readSource(input::asBytes(text), input.path, options, aim);
      outcome.syntax = source.syntax;
      if (const std::optional<std::string> lack = lackOf(source.target, required)) {
        outcome.unfit.push_back(
            {input.path, aim.device.value_or(source.target).id(), Status::Skip, *lack});
        outcome.result.skipped.push_back({input.path, "", *lack});
      } else {
        outcome.append(source.module ? examine(*source.module, selection, input.wishes, decoders)
                                     : refusal(std::move(source.errors)));
      }
      if (source.namesTarget && !isChosen)
        break;
    }
    outcome.result.codeObjects = std::min(outcome.result.codeObjects, 1U);
    return outcome;
  }

  Outcome fix(llvm::StringRef original, Outcome first) {
    std::string text = original.str();
    std::optional<Outcome> last;
    for (unsigned round = 0; round < kMostFixRounds; ++round) {
      const std::vector<Edit> edits = editsOf((last ? *last : first).result, input.wishes.fixes);
      if (edits.empty())
        break;
      text = project::applyEdits(text, edits);
      last = check(text);
    }
    if (!last || text == original)
      return first;
    if (const Finding* fault = findNewFault(first.result, last->result)) {
      first.result.assumed.push_back(
          {input.path, "", "it is not fixed, since then " + fault->message});
      for (Finding& finding : first.result.findings)
        finding.fix.reset();
      return first;
    }
    const size_t found = first.result.findings.size();
    last->rewrites.push_back(
        {input.path, original.str(), text,
         static_cast<unsigned>(found - std::min(found, last->result.findings.size()))});
    return std::move(*last);
  }

private:
  [[nodiscard]] Outcome refusal(std::vector<Finding> errors) const {
    // Turned off or down, it would let a file pass that was not checked.
    const rules::Rule* rule = selection.rule(rules::kAssemblerRule);
    if (rule == nullptr || rule->severity != Severity::Error)
      throw Error("it does not assemble: " + errors.front().message);
    Outcome outcome;
    outcome.result.codeObjects = 1;
    outcome.result.findings = std::move(errors);
    for (Finding& finding : outcome.result.findings)
      finding.rule = rule->name;
    return outcome;
  }

  const Input& input;
  const Options& options;
  const Selection& selection;
  isa::DecoderPool& decoders;
};

} // namespace

Outcome checkSource(const Input& input, llvm::StringRef text, const Selection& selection,
                    isa::DecoderPool& decoders) {
  SourceJob job(input, selection, decoders);
  Outcome outcome = job.check(text);
  return input.wishes.fixes == Fixes::None ? std::move(outcome) : job.fix(text, std::move(outcome));
}

} // namespace gcnregs::driver
