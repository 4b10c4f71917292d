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

/// What the tool wants of a job besides its `Result`.
struct JobOptions {
  enum class Fixes : std::uint8_t { None, Safe, All };

  bool annotations = false;
  bool marksLines = false;  ///< The annotations go beside a source's lines, which each need one.
  bool onlyFigures = false; ///< The annotations need only what `analysis::figuresOf` gives.
  bool locatesLowerBounds = false;
  bool dependencies = false;
  bool digests = false;
  bool targetsOnly = false; ///< Code objects are listed as entries, and not read.
  Fixes fixes = Fixes::None;
  /// If set, the code is checked only for what speaks against running it on this processor.
  const Processor* realDevice = nullptr;
  std::optional<Cursor> cursor = {};
};

/// A file to read, and the options that hold for it.
struct Input {
  std::string path;
  std::shared_ptr<const Options> options;
  bool isNamed = true; ///< The user named it, so it must hold GPU code. Else it lay in a folder.
  std::optional<std::string_view> contents = {}; ///< If set, `path` is only its name.
  JobOptions jobOptions = {};
};

/// A stretch of a container that can be read without the rest.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string member;
  input::MemberKind kind = input::MemberKind::Any;
  std::optional<std::uint64_t> zipEntry = {}; ///< The stretch is a zip file, and this is wanted.
};

/// A budget or a suppression. It is unused only if no input of the whole run has a use for it.
struct Usage {
  Finding ifUnused;
  bool isUsed = false;
};

/// A source with its fixes made. The findings beside it are those that remain.
struct Rewrite {
  std::string file;
  std::string before;
  std::string after;
  unsigned fixed = 0;
};

/// What reading an input gave.
struct Outcome {
  Result result;
  std::vector<Fault>
      faults; ///< What the rules found. `foldFaults` adds it to the result's findings.
  std::optional<Syntax> syntax; ///< If the input is a source.
  std::vector<Annotation> annotations;
  std::vector<Usage> usages;
  std::vector<PackageEntry> entries;
  std::vector<Rewrite> rewrites;
  std::vector<std::string> dependencies;
  std::vector<Verdict> unfit;         ///< The devices that lack a required feature.
  std::vector<std::uint64_t> digests; ///< Of what a source assembles to, for each device.
  CursorFacts atCursor;
  bool hasHarmfulFixes = false; ///< Some fixes were left out, since they would do harm together.
  bool warningsFail = false;    ///< The options of some input say so.
  size_t toleratedFindings = 0; ///< The findings of the inputs whose options do not.

  void append(Outcome other);
  void foldFaults();
  [[nodiscard]] bool failsOnWarnings() const {
    return warningsFail && result.findings.size() > toleratedFindings;
  }
  /// Turns the usages that nothing used into findings.
  void reportUnused();
};

/// What reading a file, or one part of it, gave.
struct JobResult {
  Outcome outcome;
  std::vector<Part> parts;               ///< Left for further jobs.
  std::vector<std::string> otherTargets; ///< Those of the code that `--device` left out.
  std::vector<Unchecked> elsewhere;      ///< Libraries whose code lies in other files.
  std::uint64_t expandedBytes = 0;       ///< What this job has decompressed.
  std::uint64_t expansionLimit = 0;      ///< What all jobs of the input together may decompress.
};

/// Joins the results of all of an input's jobs, given in order.
Outcome outcomeOfInput(const Input& input, std::vector<JobResult> jobs);

} // namespace gcnregs::driver
