// Writes the answers of `compat` as text or JSON. project/package.cpp works out which code loads on
// a device; this file puts the result into words and cuts long lists short.

#include "output/device/compatibility.h"

#include "device/override.h"
#include "output/findings/findings.h"
#include "output/findings/statistics.h"
#include "output/report/kernels_json.h"
#include "output/table.h"
#include "output/terminal.h"
#include "support/format.h"
#include "support/json_writer.h"
#include "support/kernel_names.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::output {
namespace {

constexpr size_t kMostKernelsListed = 10;
constexpr size_t kWidestListedName = 80;

std::string_view wordFor(Coverage coverage) {
  return std::array{"no", "in part", "yes"}.at(static_cast<size_t>(coverage));
}

std::string listedName(std::string_view symbol, const PackageView& package) {
  return printable(package.listsAll ? demangled(symbol) : shortenedName(symbol, kWidestListedName));
}

std::string reasonAgainst(const TargetCode& code, const Compatibility& answer) {
  return code.obstacleOn(answer.device).value_or("this code has no kernel");
}

void writeMissing(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer) {
  out << formatted("{} of its {} parts {} no code for {}, so {} {} missing:\n", answer.missingParts,
                   package.parts, answer.missingParts == 1 ? "has" : "have", answer.device.id(),
                   counted(answer.missing.size(), "kernel"),
                   answer.missing.size() == 1 ? "is" : "are");
  const size_t shown = package.listsAll ? answer.missing.size()
                                        : std::min(answer.missing.size(), kMostKernelsListed);
  const PackageEntry* previous = nullptr;
  for (const auto& [name, entry] : std::span(answer.missing).first(shown)) {
    if (std::exchange(previous, entry) != entry)
      out << "  " << printable(pathOf(entry->file, entry->member)) << " has, for " << entry->target
          << ":\n";
    out << "    " << listedName(name, package) << '\n';
  }
  if (shown != answer.missing.size())
    out << "  and " << answer.missing.size() - shown << " more; --verbose lists them all\n";
}

/// Writes for each rule how many kernels have a finding under the override. Only the first finding
/// is shown, unless `listsAll` is set.
void writeObjections(llvm::raw_ostream& out, const PackageView& package,
                     const Compatibility::Override& option) {
  llvm::MapVector<llvm::StringRef, std::vector<const Finding*>> byRule;
  for (const Finding& finding : option.findings)
    byRule[finding.rule].push_back(&finding);
  for (const auto& [rule, findings] : byRule) {
    out << formatted("    {} in {} of {}{}:\n", rule.str(), kernelsWith(findings),
                     counted(option.kernels, "kernel"),
                     package.listsAll || findings.size() == 1 ? "" : ", such as");
    for (const Finding* finding : std::span(findings).first(package.listsAll ? findings.size() : 1))
      out << "      " << listedName(finding->kernel, package) << ' '
          << printable(finding->predicate) << '\n';
  }
}

void writeAnswer(JsonWriter& json, const PackageView& package, const Compatibility& answer) {
  auto writeCode = [&](const TargetCode& code) {
    const auto choice = std::ranges::find(answer.choices, &code, &Compatibility::Choice::code);
    json.text("target", code.first->target);
    json.textOrNull("member", code.first->member);
    json.attribute("count", code.codeObjects);
    json.textOrNull("reason", code.obstacleOn(answer.device).value_or(""));
    json.textOrNull("condition", choice == answer.choices.end() ? "" : choice->condition);
  };
  // The code that loads comes first.
  llvm::SmallSetVector<const TargetCode*, 16> codes;
  for (const Compatibility::Choice& choice : answer.choices)
    codes.insert(choice.code);
  codes.insert_range(llvm::make_pointer_range(package.targets));
  json.text("device", answer.device.id());
  json.textOrNull("card", answer.cardName);
  json.attribute("compatible", answer.coverage == Coverage::Whole);
  json.text("answer", wordFor(answer.coverage));
  json.attribute("parts_from_spirv", answer.compiledParts);
  json.objectOrNull(
      "chosen", answer.choices.empty() ? std::nullopt : std::optional(answer.choices.front().code),
      [&](const TargetCode* code) { writeCode(*code); });
  json.objects("code", codes, [&](const TargetCode* code) { writeCode(*code); });
  json.objects("missing_kernels", answer.missing, [&](const Compatibility::MissingKernel& kernel) {
    json.text("name", kernel.name);
    json.text("file", kernel.entry->file);
    json.textOrNull("member", kernel.entry->member);
  });
  json.objects("overrides", answer.overrides, [&](const Compatibility::Override& option) {
    json.text("value", overrideValueOf(*option.target.processor));
    json.text("target", option.target.processor->name);
    json.text("answer", wordFor(option.coverage));
    json.attribute("kernels_examined", option.kernels);
    json.objects("findings", option.findings,
                 [&](const Finding& finding) { writeFinding(json, finding); });
  });
}

} // namespace

void writeTargets(llvm::raw_ostream& out, const PackageView& package) {
  Table table{{{"target"}, {"code objects", true}, {"kernels", true}, {"parts", true}}};
  for (const TargetCode& code : package.targets)
    table.rows.push_back({code.first->target, std::to_string(code.codeObjects),
                          std::to_string(code.kernels),
                          formatted("{} of {}", code.parts, package.parts)});
  if (package.spirvParts != 0)
    table.rows.push_back({std::string(kSpirvTarget), "-", "-",
                          formatted("{} of {}", package.spirvParts, package.parts)});
  writeAligned(out, table);
}

void writeVerdict(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer) {
  const std::string device =
      answer.cardName.empty()
          ? answer.device.id()
          : formatted("{} ({})", printable(answer.cardName), answer.device.id());
  if (answer.coverage == Coverage::None && package.targets.size() == 1)
    out << "no: " << (answer.cardName.empty() ? "" : "on " + device + ", ")
        << reasonAgainst(package.targets.front(), answer) << '\n';
  else if (answer.coverage == Coverage::None)
    out << "no: none of its code loads on " << device << '\n';
  for (const auto& [code, condition] : answer.choices) {
    out << formatted("{}{}{}: code for {} loads on {}\n", wordFor(answer.coverage),
                     condition.empty() ? "" : ", if ", condition, code->first->target, device);
    if (answer.coverage == Coverage::Whole && !code->first->member.empty())
      out << "  " << printable(pathOf(code->first->file, code->first->member))
          << (code->codeObjects == 1 ? "" : formatted(", and {} more", code->codeObjects - 1))
          << '\n';
  }
  if (answer.compiledParts != 0)
    out << formatted("{}: HIP compiles the SPIR-V of {} for {}, where no machine code loads\n",
                     wordFor(answer.coverage), counted(answer.compiledParts, "part"), device);
}

void writeReasons(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer) {
  if (answer.coverage == Coverage::Part)
    writeMissing(out, package, answer);
  if (answer.coverage != Coverage::None || package.targets.size() == 1)
    return;
  llvm::SetVector<llvm::StringRef> others;
  for (const TargetCode& code : package.targets)
    if (const Processor& processor = *code.target.processor;
        !package.listsAll && code.first->obstacle.empty() &&
        &processor != answer.device.processor &&
        processor.name != answer.device.processor->genericTarget)
      others.insert(processor.name);
    else
      out << "  " << code.first->target << ": " << reasonAgainst(code, answer) << '\n';
  if (!others.empty())
    out << "It has code for other processors: " << llvm::join(others, ", ") << '\n';
}

void writeOverrides(llvm::raw_ostream& out, const PackageView& package,
                    const Compatibility& answer) {
  for (const Compatibility::Override& option : answer.overrides) {
    out << formatted("{}={} would load {}the code for {}.\n", kOverrideVariable,
                     overrideValueOf(*option.target.processor),
                     option.coverage == Coverage::Part ? "a part of " : "",
                     option.target.processor->name);
    if (option.kernels == 0) {
      out << "  No code was examined, so nothing is known for or against it.\n";
    } else if (option.findings.empty()) {
      out << formatted("  Nothing was found against it in {}, but none was run.\n",
                       counted(option.kernels, "kernel"));
    } else {
      out << formatted("  Against it, on {}:\n", answer.device.processor->name);
      writeObjections(out, package, option);
    }
  }
}

void writeCompatibilityJson(llvm::raw_ostream& out, const PackageView& package,
                            std::span<const Compatibility> answers) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    if (answers.size() == 1)
      writeAnswer(json, package, answers.front());
    else
      json.objects("devices", answers,
                   [&](const Compatibility& answer) { writeAnswer(json, package, answer); });
    json.attribute("parts", package.parts);
    json.objects("targets", package.targets, [&](const TargetCode& code) {
      json.text("target", code.first->target);
      json.attribute("code_objects", code.codeObjects);
      json.attribute("kernels", code.kernels);
      json.attribute("parts", code.parts);
    });
  });
}

} // namespace gcnregs::output
