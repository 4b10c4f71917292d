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

/// For each register file, the highest register number that a kernel or its callees name, plus one.
struct Referenced {
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0; ///< This counts only numbered SGPRs, and not VCC or the like.
  bool vcc = false;
  bool exact = true; ///< False if the counts are a lower bound.
};

/// The numbers of live registers, which hold a value that is read later. For a whole kernel, each
/// number is the highest at any one instruction.
struct Live {
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0; ///< This counts only numbered SGPRs, and not VCC or the like.

  void raiseTo(const Live& other) {
    vgprs = std::max(vgprs, other.vgprs);
    agprs = std::max(agprs, other.agprs);
    sgprs = std::max(sgprs, other.sgprs);
  }
  bool operator==(const Live&) const = default;
};

struct RegisterCounts {
  /// This count includes the AGPRs if they share a register file with the VGPRs.
  unsigned vgprs = 0;
  unsigned sgprs = 0;
};

/// A kind of instruction that makes a kernel's counts and live figures a lower bound.
struct LowerBound {
  std::string reason; ///< A fixed name, such as "unknown-call". docs/formats.md lists them.
  std::string message;
  unsigned count = 0; ///< How many such instructions there are.
  /// The location of the first such instruction. It has a line and a text only if
  /// `Options::measureLiveness` is set.
  Location location = {};
};

/// Counts a kernel's LDS instructions. `judged` counts those that were checked for races. Each
/// other field counts those that were not checked for one reason.
struct LdsCoverage {
  std::uint64_t judged = 0;
  std::uint64_t unknownSize = 0; ///< The size of the workgroup is not known.
  std::uint64_t notReached = 0;  ///< None of the paths that were followed ran the instruction.
  /// Data or arguments decide which lanes run the instruction.
  std::uint64_t unsureLanes = 0;
  std::uint64_t unknownAddress = 0; ///< Data or arguments decide the instruction's address.
  /// The instruction is in a function that the kernel calls.
  std::uint64_t inFunctions = 0;
  /// The instruction is a FLAT access, whose address may lie in LDS.
  std::uint64_t flat = 0;

  [[nodiscard]] std::uint64_t total() const {
    return judged + unknownSize + notReached + unsureLanes + unknownAddress + inFunctions + flat;
  }
};

/// The figures of one kernel. If the code has no kernel descriptor, the figures that would come
/// from the descriptor are empty.
struct KernelReport {
  std::string file;
  std::string member; ///< The path within a container, as in `Location::member`.
  std::string name;
  std::string target;
  unsigned waveSize = 0;
  unsigned instructions = 0; ///< The reachable instructions, including those of callees.
  bool incomplete = false;   ///< Some reachable code was not understood.
  Referenced referenced;
  std::optional<Live> live; ///< This is empty unless `Options::measureLiveness` is set.
  /// The counts that the source declares. A binary keeps only the descriptor's encoded fields,
  /// which are rounded up and include the extra SGPRs. `declaredIsExact` is then false.
  std::optional<RegisterCounts> declared;
  bool declaredIsExact = false;
  std::optional<RegisterCounts> allocated;
  std::optional<unsigned> accumOffset;
  std::optional<unsigned> ldsBytes;
  std::optional<unsigned> scratchBytes;
  std::optional<Occupancy> occupancy;
  std::optional<NextWave> nextWave;
  /// The spilled registers that the compiler reports.
  std::optional<RegisterCounts> spills;
  std::vector<LowerBound> lowerBounds = {}; ///< The reasons why `referenced` is not exact.

  /// The resources that the kernel itself asks for. `occupancy` and `nextWave` are computed from
  /// these resources and from `launch`.
  std::optional<Resources> resources = {};
  Launch launch = {};
  /// Whether the launch has to add LDS. That is so if the kernel uses LDS but declares none, or if
  /// it has an argument for dynamic LDS.
  bool needsLaunchLds = false;
  bool hasDynamicStack = false; ///< If this is true, `scratchBytes` is a lower bound.
  bool isCompiled = false;      ///< Whether the kernel is taken for a compiler's output.
  /// The number of registers that the known callees of a compiled kernel spill. `spills` does not
  /// include them. They are counted only if `Options::measureLiveness` is set.
  std::optional<unsigned> calleeSpills = {};
  /// Whether the kernel may be launched only with the workgroup size in `resources`.
  bool requiresWorkgroupSize = false;
  /// How many LDS instructions were checked for races. This is set only if the kernel has LDS
  /// instructions, and if `annotate` or a rule about races has examined them.
  std::optional<LdsCoverage> ldsCoverage = {};

  /// Whether the launch adds an unknown amount of LDS. If so, `occupancy` is an upper bound.
  [[nodiscard]] bool hasUnknownLds() const { return needsLaunchLds && !launch.ldsBytes; }
};

/// An input, or a part of one, that was not checked in the ordinary way, and why.
struct Unchecked {
  std::string file;
  std::string member; ///< The path within a container, as in `Location::member`.
  std::string reason;
};

enum class Status : std::uint8_t { Skip, Pass, Warn, Fail };

/// The outcome of checking one file for one device.
struct Verdict {
  std::string file;
  std::string device;
  Status status = Status::Skip;
  std::string reason = {}; ///< If the status is `Skip`, the reason for skipping.
};

/// Everything that a check has found and measured.
struct Result {
  unsigned files = 0;       ///< The number of files that held GPU code.
  unsigned codeObjects = 0; ///< The number of sources and code objects that were read.
  std::vector<KernelReport> kernels;
  std::vector<Finding> findings;
  std::vector<Unchecked> failures; ///< The inputs that could not be read or understood.
  /// The inputs that were left out on purpose, such as code for another device.
  std::vector<Unchecked> skipped;
  /// The inputs that were checked on an assumption, such as a guess at their device.
  std::vector<Unchecked> assumed;
  /// The outcome for each file on each device. The list is empty unless `Options::devices` has
  /// several devices.
  std::vector<Verdict> verdicts;
  /// The number of findings that a comment, an `Ignore` or a baseline hides.
  unsigned ignored = 0;
  /// The number of functions that were checked alone, because no kernel is known to call them.
  unsigned functions = 0;
  /// For each rule, the number of findings that were left out because a compiler wrote the code.
  std::map<std::string, unsigned> exempted = {};
  /// The rules of the hardware that apply to some of the code, and that gcnregs does not know, such
  /// as "the hazards of gfx1310". Each is listed once.
  std::vector<std::string> notChecked = {};

  void append(Result other);
  [[nodiscard]] unsigned count(Severity severity) const;
};

} // namespace gcnregs
