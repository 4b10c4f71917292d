#pragma once

#include "gcnregs/check.h"
#include "input/container/container.h"
#include "model/annotation.h"
#include "model/cursor.h"
#include "model/fault.h"
#include "model/package.h"
#include "model/syntax.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gcnregs::driver {

/// What a job should compute besides its `Result`.
struct JobOptions {
  enum class Fixes : std::uint8_t { None, Safe, All };
  /// What `Outcome::digests` covers: the whole object with its symbols, or only the code and data.
  enum class Digests : std::uint8_t { None, Object, Code };

  bool annotations = false;
  /// The annotations will be written beside a source's lines. A line needs only one annotation, so
  /// a callee that an earlier kernel has listed with the same figures is abridged.
  bool marksLines = false;
  /// The annotations need only the figures that `annotate::figuresOf` computes.
  bool onlyFigures = false;
  bool locatesLowerBounds = false;
  bool dependencies = false;
  Digests digests = Digests::None;
  bool targetsOnly = false; ///< Code objects are listed as entries, and not read.
  Fixes fixes = Fixes::None;
  /// If set, the usual rules are replaced by those that find reasons why the code would not run
  /// correctly on this processor.
  const Processor* realDevice = nullptr;
  std::optional<Cursor> cursor = {};
  /// The absolute path of an included file that an editor shows. If it is set, the lines of the
  /// annotations and the edits of the fixes are those of that file.
  std::string editedFile = {};
};

/// A file to read, and the options that hold for it.
struct Input {
  std::string path;
  std::shared_ptr<const Options> options;
  /// Whether the user named this file, in which case it must hold GPU code. A file that was found
  /// in a folder need not.
  bool isNamed = true;
  /// If set, this text is read instead of the file, and `path` serves only as the input's name.
  std::optional<std::string_view> contents = {};
  JobOptions jobOptions = {};
};

/// A byte range of a container file that a separate job can read without the rest of the file.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string member;
  input::MemberKind kind = input::MemberKind::Any;
  /// If set, the byte range is a zip file, and only this entry of it is to be read.
  std::optional<std::uint64_t> zipEntry = {};
};

/// Whether a budget or a suppression was used, and the finding to report if not. The finding is
/// reported only if no input of the whole run used the budget or suppression.
struct Usage {
  Finding ifUnused;
  bool isUsed = false;
};

/// A source's text before and after its fixes. The outcome that holds this struct has only the
/// findings that remain after the fixes.
struct FixedSource {
  std::string file;
  std::string before;
  std::string after;
  unsigned fixed = 0;
};

/// Everything that reading one or more inputs produced.
struct Outcome {
  Result result;
  /// The faults that the rules found. `foldFaults` turns them into findings of `result`.
  std::vector<Fault> faults;
  /// Set only if the input is a source.
  std::optional<Syntax> syntax;
  std::vector<Annotation> annotations;
  std::vector<Usage> usages;
  std::vector<PackageEntry> entries;
  std::vector<FixedSource> fixedSources;
  std::vector<std::string> dependencies;
  /// A verdict for each device that was skipped because it lacks a required feature.
  std::vector<Verdict> unfit;
  /// A hash of the object that a source assembles to, for each device.
  std::vector<std::uint64_t> digests;
  CursorFacts atCursor;
  /// Filled with `JobOptions::onlyFigures`. Each entry stands once for each device.
  std::vector<NamedRegisters> namedRegisters;
  /// Whether some fixes were left out because, applied together, they would do harm.
  bool hasHarmfulFixes = false;
  /// Whether the options of at least one input make warnings fail the run.
  bool warningsFail = false;
  /// The number of findings in the inputs whose options do not make warnings fail the run.
  size_t toleratedFindings = 0;

  void append(Outcome other);
  void foldFaults();
  [[nodiscard]] bool failsOnWarnings() const {
    return warningsFail && result.findings.size() > toleratedFindings;
  }
  /// Reports a finding for each budget or suppression that no input used, and clears `usages`.
  void reportUnused();
};

/// The result of one job, which reads a file or one part of a container.
struct JobResult {
  Outcome outcome;
  /// The parts of a container that this job left for further jobs to read.
  std::vector<Part> parts;
  /// The targets of the code objects that `--device` left out.
  std::vector<std::string> otherTargets;
  /// Notes about libraries that load their GPU code from other files.
  std::vector<Unchecked> elsewhere;
  /// The number of bytes that this job decompressed.
  std::uint64_t expandedBytes = 0;
  /// The number of bytes that all jobs of the input may decompress together.
  std::uint64_t expansionLimit = 0;
};

/// Merges the results of all of an input's jobs. `jobs` starts with the job for the whole file,
/// which is followed by those for its parts, in order.
Outcome outcomeOfInput(const Input& input, std::vector<JobResult> jobs);

} // namespace gcnregs::driver
