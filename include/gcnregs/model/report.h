#pragma once

#include "gcnregs/device/occupancy.h"
#include "gcnregs/model/finding.h"

#include <optional>
#include <string>
#include <vector>

namespace gcnregs {

/// The highest registers that a kernel and its callees name, plus one.
struct Referenced {
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0; ///< Numbered SGPRs only.
  bool vcc = false;
  bool exact = true; ///< False if the counts are a lower bound.
};

struct RegisterCounts {
  unsigned vgprs = 0; ///< AGPRs included, where they share the file.
  unsigned sgprs = 0;
};

/// One kernel's figures. Those that come from a descriptor are absent for code without one.
struct KernelReport {
  std::string file;
  std::string member; ///< As in `Location`.
  std::string name;
  std::string target;
  unsigned waveSize = 0;
  unsigned instructions = 0; ///< Reachable ones, callees included.
  bool incomplete = false;   ///< Some reachable code was not understood.
  Referenced referenced;
  /// What the source says. A binary keeps only the encoded fields, with extras and rounding.
  std::optional<RegisterCounts> declared;
  bool declaredIsExact = false;
  std::optional<RegisterCounts> allocated;
  std::optional<unsigned> accumOffset;
  std::optional<unsigned> ldsBytes;
  std::optional<unsigned> scratchBytes;
  std::optional<Occupancy> occupancy;
};

/// An input, or a part of one, that was not checked, and why.
struct Unchecked {
  std::string file;
  std::string member; ///< As in `Location`.
  std::string reason;
};

struct Result {
  unsigned files = 0;       ///< Files that held GPU code.
  unsigned codeObjects = 0; ///< Sources and code objects that were read.
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
  std::vector<Unchecked> failures; ///< Could not be read or understood.
  std::vector<Unchecked> skipped;  ///< Left out on purpose, such as code for another device.

  void append(Result other);
  [[nodiscard]] unsigned count(Severity severity) const;
};

} // namespace gcnregs
