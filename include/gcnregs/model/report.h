#pragma once

#include "gcnregs/device/occupancy.h"
#include "gcnregs/model/finding.h"
#include "gcnregs/model/launch.h"

#include <algorithm>
#include <map>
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

/// Registers that hold a value which is read later. For a kernel, the most at any one place.
struct Live {
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0; ///< Numbered SGPRs only.

  void raiseTo(const Live& other) {
    vgprs = std::max(vgprs, other.vgprs);
    agprs = std::max(agprs, other.agprs);
    sgprs = std::max(sgprs, other.sgprs);
  }
  bool operator==(const Live&) const = default;
};

struct RegisterCounts {
  unsigned vgprs = 0; ///< AGPRs included, where they share the file.
  unsigned sgprs = 0;
};

/// A kind of instruction that makes a kernel's counts and live figures a lower bound.
struct LowerBound {
  std::string reason; ///< A fixed name, such as "unknown-call". docs/formats.md lists them.
  std::string message;
  unsigned count = 0; ///< How many such instructions there are.
  /// Of the first. It has a line and a text only if `Options::measureLiveness` is set.
  Location location = {};
};

/// How many LDS instructions were checked for races, and why the others were not.
struct LdsCoverage {
  std::uint64_t judged = 0;
  std::uint64_t unknownSize = 0;    ///< The size of the workgroup is not known.
  std::uint64_t notReached = 0;     ///< None of the paths that were followed ran the instruction.
  std::uint64_t unsureLanes = 0;    ///< Data or arguments decide which lanes run it.
  std::uint64_t unknownAddress = 0; ///< Data or arguments decide its address.
  std::uint64_t inFunctions = 0;    ///< It is in a function that the kernel calls.

  [[nodiscard]] std::uint64_t total() const {
    return judged + unknownSize + notReached + unsureLanes + unknownAddress + inFunctions;
  }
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
  std::optional<Live> live; ///< If `Options::measureLiveness` is set.
  /// What the source says. A binary keeps only the encoded fields, with extras and rounding.
  std::optional<RegisterCounts> declared;
  bool declaredIsExact = false;
  std::optional<RegisterCounts> allocated;
  std::optional<unsigned> accumOffset;
  std::optional<unsigned> ldsBytes;
  std::optional<unsigned> scratchBytes;
  std::optional<Occupancy> occupancy;
  std::optional<NextWave> nextWave;
  std::optional<RegisterCounts> spills;     ///< As a compiler reports them.
  std::vector<LowerBound> lowerBounds = {}; ///< Why `referenced` is not exact.

  /// What the kernel itself asks for. `occupancy` and `nextWave` follow from this and `launch`.
  std::optional<Resources> resources = {};
  Launch launch = {};
  bool needsLaunchLds = false;  ///< It uses LDS and declares none, or has an argument for more.
  bool hasDynamicStack = false; ///< `scratchBytes` is then a lower bound.
  bool isCompiled = false;      ///< A compiler is taken to have written it.
  /// The registers that a compiled kernel's known callees spill, which `spills` leaves out. Counted
  /// if `Options::measureLiveness` is set.
  std::optional<unsigned> calleeSpills = {};
  bool requiresWorkgroupSize = false; ///< It runs only with the workgroup size in `resources`.
  /// Set if the kernel has LDS instructions, and `annotate` or a rule on races has looked at them.
  std::optional<LdsCoverage> ldsCoverage = {};

  /// Whether LDS of an unknown size comes on top, which makes `occupancy` an upper bound.
  [[nodiscard]] bool hasUnknownLds() const { return needsLaunchLds && !launch.ldsBytes; }
};

/// An input, or a part of one, that was not checked in the ordinary way, and why.
struct Unchecked {
  std::string file;
  std::string member; ///< As in `Location`.
  std::string reason;
};

enum class Status : std::uint8_t { Skip, Pass, Warn, Fail };

/// How one file fared on one device.
struct Verdict {
  std::string file;
  std::string device;
  Status status = Status::Skip;
  std::string reason = {}; ///< Of a skip.
};

struct Result {
  unsigned files = 0;       ///< Files that held GPU code.
  unsigned codeObjects = 0; ///< Sources and code objects that were read.
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
  std::vector<Unchecked> failures; ///< Could not be read or understood.
  std::vector<Unchecked> skipped;  ///< Left out on purpose, such as code for another device.
  std::vector<Unchecked> assumed;  ///< Checked, but on an assumption, such as the device.
  std::vector<Verdict> verdicts;   ///< If `Options::devices` has several.
  unsigned ignored = 0;            ///< Findings that a comment, an `Ignore` or a baseline hides.
  unsigned functions =
      0; ///< Functions that no kernel is known to call, and that were checked alone.
  /// By rule, the findings that are left out because a compiler wrote the code.
  std::map<std::string, unsigned> exempted = {};
  /// The rules of the hardware that apply to some of the code, and that gcnregs does not know, such
  /// as "the hazards of gfx1310". Each is listed once.
  std::vector<std::string> notChecked = {};

  void append(Result other);
  [[nodiscard]] unsigned count(Severity severity) const;
};

} // namespace gcnregs
