#pragma once

#include "gcnregs/device/feature.h"
#include "gcnregs/device/target.h"
#include "gcnregs/model/finding.h"
#include "gcnregs/model/launch.h"

#include <cstdint>
#include <map>

namespace gcnregs {

/// A symbol that is defined before a source is assembled, as with the flag `-D`.
struct Definition {
  std::string name;
  std::int64_t value = 1;
  /// The symbol's value, if it is not a whole number. `value` is then unused. Only the C
  /// preprocessor can take such a definition.
  std::optional<std::string> text = {};
};

/// The dialect of a source.
enum class Syntax : std::uint8_t { Llvm, Clrx };

/// Who wrote the code. A few rules make an exception for what compilers do on purpose.
enum class Author : std::uint8_t { Guessed, Hand, Compiler };

/// The setting of one rule. With `On`, each finding keeps the severity that the rule gives it. With
/// `Warning` or `Error`, all findings of the rule get that severity.
enum class Level : std::uint8_t { Off, On, Warning, Error };

/// Limits on the resources of the kernels that match `kernelPattern` and `targets`. docs/config.md
/// says what each limit counts.
struct Budget {
  /// A regular expression for the names of kernels. An empty pattern matches every kernel.
  std::string kernelPattern;
  std::vector<Target> targets; ///< An empty list matches every target.
  std::optional<unsigned> maxVgprs;
  std::optional<unsigned> maxSgprs;
  std::optional<unsigned> maxLdsBytes;
  std::optional<unsigned> maxScratchBytes;
  std::optional<unsigned> maxSpills;
  std::optional<unsigned> minWaves;
  Location origin; ///< The place of this entry in a config file, if it has one.
};

/// Hides the findings of some rules in the kernels that match `kernelPattern`.
struct Ignore {
  std::string kernelPattern;
  std::vector<std::string> rules;
  Location origin;
};

/// Says how the host launches the kernels that match `kernelPattern`.
struct KernelLaunch {
  std::string kernelPattern;
  Launch launch;
  Location origin = {}; ///< The place of this entry in a config file, if it has one.
};

/// The settings of a check. Most correspond to a flag of the program, or to a key of the config.
struct Options {
  /// The devices to check for. A source is checked once for each device. In a binary, only the code
  /// that runs on one of the devices is checked.
  std::vector<Target> devices;
  /// The devices to use for a source that names no target of its own.
  std::vector<Target> fallbackDevices;
  /// A device that lacks one of these features is skipped.
  std::vector<const Feature*> requiredFeatures;
  std::vector<std::string> includeDirectories;
  std::vector<Definition> definitions;
  /// The dialect of the sources. If this is not set, each source's directives decide.
  std::optional<Syntax> syntax;
  /// The wave size of code that does not state its own. With 0, the size is inferred from the code.
  unsigned waveSize = 0;
  /// The workgroup size with which the kernels are launched. It is either the total of work-items,
  /// or the sizes in X, Y and Z.
  std::vector<unsigned> workgroupSize;
  /// A regular expression that selects the kernels to check. An empty pattern selects every kernel.
  std::string kernelPattern;
  std::map<std::string, Level> levels; ///< The key is the name of a rule.
  std::vector<Budget> budgets;
  std::vector<Ignore> ignores;
  /// Whether to compute the live registers of each kernel. No rule needs them, so a check is faster
  /// if this is false.
  bool measureLiveness = true;
  /// The largest size to which a compressed bundle, a member of an archive, or the data of a source
  /// may expand. All members of a container together may expand to this size for each 4 MiB of the
  /// container's own size.
  std::uint64_t maxExpandedBytes = std::uint64_t{2} << 30;
  /// The most instructions and directives that a source may expand to.
  std::uint64_t maxStatements = 2'000'000;
  /// How deep macros, includes and containers may be nested.
  unsigned maxNesting = 100;
  /// The compiler driver that preprocesses sources named `*.S`; empty for `cc`.
  std::string preprocessor;
  /// The LDS that the host adds to every kernel at launch.
  std::optional<unsigned> launchLdsBytes;
  /// The launches of particular kernels. They override `workgroupSize` and `launchLdsBytes`, and a
  /// later entry overrides an earlier entry.
  std::vector<KernelLaunch> launches;
  /// Texts to read in place of included files and configs on disk. The key is the file's absolute
  /// path, without "." or ".." in it.
  std::map<std::string, std::string> unsavedFiles;
  /// Who wrote the code. If this is not set, the author is guessed from the marks that compilers
  /// leave.
  std::optional<Author> author;
  /// The path of a baseline, which is a file of known findings. A `Workspace` hides those findings.
  /// An empty path means that no baseline is used.
  std::optional<std::string> baseline;
  std::optional<bool> warningsFail; ///< Whether a warning makes the program exit with 1.
  /// A factor for the number of steps and paths that the LDS rules may spend on each kernel.
  std::optional<unsigned> ldsEffort;
  /// A higher `ldsEffort` is lowered to this value.
  static constexpr unsigned kMostLdsEffort = 100;
};

} // namespace gcnregs
