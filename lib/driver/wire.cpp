// Serializes the requests and results that pass between the parent and a worker. `GCNREGS_FIELDS`
// lists each struct's fields once, and `Encoder` and `Decoder` walk that list in order, recursing
// into containers and nested structs. Numbers are sent as LEB128, and a text as its length and its
// bytes. Processors and features are sent by name, not as pointers.

#include "driver/wire.h"

#include "gcnregs/device/feature.h"
#include "gcnregs/error.h"

#include <llvm/Support/LEB128.h>

#include <tuple>

namespace gcnregs::driver {
namespace {

// Defines `fieldsOf` for a struct, which gives a tuple of references to its fields. The structured
// binding stops compiling when the struct gains a field, so no field can be forgotten.
#define GCNREGS_FIELDS(Struct, ...)                                                                \
  template <typename Value>                                                                        \
    requires std::same_as<std::remove_const_t<Value>, Struct>                                      \
  auto fieldsOf(Value& whole) {                                                                    \
    auto& [__VA_ARGS__] = whole;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }

GCNREGS_FIELDS(Location, file, member, line, column, symbol, offset, text)
GCNREGS_FIELDS(Note, message, location, kind)
GCNREGS_FIELDS(Edit, location, size, replacement)
GCNREGS_FIELDS(Fix, isSafe, edits)
GCNREGS_FIELDS(Measure, name, amount, limit)
GCNREGS_FIELDS(Finding, rule, severity, message, kernel, target, location, notes, fix, targets,
               measure, source, cause, registers, figures, isCertain, places, predicate)
GCNREGS_FIELDS(Occurrence, finding, symptomOf, guiltyCall)
GCNREGS_FIELDS(Fault, occurrences, unlisted, hasUserLevel)
GCNREGS_FIELDS(Referenced, vgprs, agprs, sgprs, vcc, exact)
GCNREGS_FIELDS(Live, vgprs, agprs, sgprs)
GCNREGS_FIELDS(RegisterCounts, vgprs, sgprs)
GCNREGS_FIELDS(Occupancy, wavesPerSimd, limitedBy)
GCNREGS_FIELDS(Amounts, vgprs, sgprs, ldsBytes, agprs)
GCNREGS_FIELDS(Resources, waveSize, vgprs, agprs, sgprs, ldsBytes, workgroupSize, cuMode)
GCNREGS_FIELDS(Launch, ldsBytes, workgroupSize)
GCNREGS_FIELDS(NextWave, wavesPerSimd, shed)
GCNREGS_FIELDS(LowerBound, reason, message, count, location)
GCNREGS_FIELDS(LdsCoverage, judged, unknownSize, notReached, unsureLanes, unknownAddress,
               inFunctions, flat)
GCNREGS_FIELDS(KernelReport, file, member, name, target, waveSize, instructions, incomplete,
               referenced, live, declared, declaredIsExact, allocated, accumOffset, ldsBytes,
               scratchBytes, occupancy, nextWave, spills, lowerBounds, resources, launch,
               needsLaunchLds, hasDynamicStack, isCompiled, calleeSpills, requiresWorkgroupSize,
               ldsCoverage)
GCNREGS_FIELDS(Unchecked, file, member, reason)
GCNREGS_FIELDS(Verdict, file, device, status, reason)
GCNREGS_FIELDS(Result, files, codeObjects, kernels, findings, failures, skipped, assumed, verdicts,
               ignored, functions, exempted, notChecked)
GCNREGS_FIELDS(Part, offset, size, member, kind, zipEntry)
GCNREGS_FIELDS(Track::Run, firstRow, touch)
GCNREGS_FIELDS(Track, name, runs)
GCNREGS_FIELDS(Spill, place, isReload, registers)
GCNREGS_FIELDS(SourceLine, file, line, text, instructions, live, spills, reloads, loopDepth)
GCNREGS_FIELDS(BankCycles, taken, fewest)
GCNREGS_FIELDS(LdsUse, status, low, high, cycles)
GCNREGS_FIELDS(Row, symbol, offset, text, line, compiledFrom, live, label, target, namesTarget,
               loopDepth, spill, sourceLine, lds, ownLabels)
GCNREGS_FIELDS(ValueGroup, file, count, registers, name, sourceLine, writtenAt, lastWrittenAt,
               readAt)
GCNREGS_FIELDS(Move, name, file, from, to)
GCNREGS_FIELDS(Headroom, wavesAtPeak, nextWaves, vgprs, sgprs, vectorTotal, idle, moves, obstacles)
GCNREGS_FIELDS(HeldValue, registers, writtenAt, readAt)
GCNREGS_FIELDS(LaunchRegisters, registers, meaning)
GCNREGS_FIELDS(OccupancyStep, wavesPerSimd, vgprs)
GCNREGS_FIELDS(PendingLoad, registers, row, isRetired)
GCNREGS_FIELDS(WaitRow, row, loads)
GCNREGS_FIELDS(Annotation, kernel, rows, tracks, waits, peakRow, lowerBoundRows, atPeak,
               unreferenced, atLaunch, steps, sharesVectorFile, maxWavesPerSimd, byCompiler,
               peakGroups, spilledGroups, sourceLines, remarks, headroom, privateAccessRow,
               hasCalls)
GCNREGS_FIELDS(Usage, ifUnused, isUsed)
GCNREGS_FIELDS(PackageEntry, file, member, target, genericVersion, kernels, obstacle)
GCNREGS_FIELDS(FixedSource, file, before, after, fixed)
GCNREGS_FIELDS(OperandFacts, registers, isRead, writtenAt, readAt, loadInFlight)
GCNREGS_FIELDS(OperationAtWait, registers, location, isRetired)
GCNREGS_FIELDS(InstructionFacts, text, writes, reads, counters, hazards, waitStates, inFlight)
GCNREGS_FIELDS(NamedRegisters, name, file, first, count)
GCNREGS_FIELDS(CursorFacts, value, definition, operand, instruction)
GCNREGS_FIELDS(Outcome, result, faults, syntax, annotations, usages, entries, fixedSources,
               dependencies, unfit, digests, atCursor, namedRegisters, hasHarmfulFixes,
               warningsFail, toleratedFindings)
GCNREGS_FIELDS(JobResult, outcome, parts, otherTargets, elsewhere, expandedBytes, expansionLimit)
GCNREGS_FIELDS(Definition, name, value, text)
GCNREGS_FIELDS(Budget, kernelPattern, targets, maxVgprs, maxSgprs, maxLdsBytes, maxScratchBytes,
               maxSpills, minWaves, origin)
GCNREGS_FIELDS(Ignore, kernelPattern, rules, origin)
GCNREGS_FIELDS(KernelLaunch, kernelPattern, launch, origin)
GCNREGS_FIELDS(Options, devices, fallbackDevices, requiredFeatures, includeDirectories, definitions,
               syntax, waveSize, workgroupSize, kernelPattern, levels, budgets, ignores,
               measureLiveness, maxExpandedBytes, maxStatements, maxNesting, preprocessor,
               launchLdsBytes, launches, unsavedFiles, author, baseline, warningsFail, ldsEffort)
GCNREGS_FIELDS(Cursor, file, line, word, occurrence, statement, mnemonicColumn)
GCNREGS_FIELDS(JobOptions, annotations, marksLines, onlyFigures, locatesLowerBounds, dependencies,
               digests, targetsOnly, fixes, realDevice, cursor, editedFile)
GCNREGS_FIELDS(Request, path, isNamed, jobOptions, part, hasContents, contents, options)
GCNREGS_FIELDS(LaunchInputs, isKnown, userSgprs, listsUserSgprs, privateSegmentBuffer,
               dispatchPointer, queuePointer, kernargPointer, dispatchId, flatScratchInit,
               privateSegmentSize, preloadedKernargs, workgroupIdX, workgroupIdY, workgroupIdZ,
               workgroupInfo, privateSegment, workitemIds)
GCNREGS_FIELDS(Descriptor, vgprs, sgprs, accumOffset, sharedVgprs, dynamicVgprs, ldsBytes,
               scratchBytes, dynamicStack, kernargBytes, cuMode, splitWorkgroups, isGraphics,
               inputs)
GCNREGS_FIELDS(ExtraRegisters, vcc, flatScratch, xnackMask)
GCNREGS_FIELDS(Declared, vgprs, sgprs, reserved, includedSgprs, countsVgprs, countsSgprs)
GCNREGS_FIELDS(Argument, offset, size, isPointer, isHidden)
GCNREGS_FIELDS(Metadata, vgprs, agprs, sgprs, waveSize, ldsBytes, scratchBytes, kernargBytes,
               maxWorkgroupSize, requiredWorkgroupSize, requiredWorkgroupShape, spilledVgprs,
               spilledSgprs, arguments, groupSizeOffset, takesDynamicLds, sharedApertureOffset,
               vgprsKey, sgprsKey)

template <typename Value>
concept Scalar = std::is_integral_v<Value> || std::is_enum_v<Value>;

struct Encoder {
  llvm::raw_ostream& stream;

  void put(const std::string& text) { put(std::string_view(text)); }
  void put(std::string_view text) {
    put(text.size());
    stream << text;
  }

  template <typename... Items>
  void put(const std::tuple<Items...>& items) {
    std::apply([&](const auto&... item) { (put(item), ...); }, items);
  }

  /// A processor is sent as its name. A null pointer is sent as an empty name.
  void put(const Processor* processor) {
    put(std::string(processor != nullptr ? processor->name : ""));
  }

  void put(const Feature* feature) { put(std::string(feature->name)); }

  void put(const Target& target) {
    const auto& [processor, sramecc, xnack, chip] = target;
    put(processor);
    put(sramecc);
    put(xnack);
    put(std::string(chip));
  }

  template <typename Item>
  void put(const std::map<std::string, Item>& items) {
    put(items.size());
    for (const auto& [key, item] : items) {
      put(key);
      put(item);
    }
  }

  template <typename Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item)
      put(*item);
  }

  template <typename Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items)
      put(item);
  }

  template <typename Value>
  void put(const Value& value) {
    if constexpr (Scalar<Value>)
      llvm::encodeULEB128(static_cast<std::uint64_t>(value), stream);
    else
      put(fieldsOf(value));
  }
};

struct Decoder {
  llvm::StringRef rest;

  static void expect(bool isWhole) {
    if (!isWhole)
      throw Error("a worker's message is cut off");
  }

  std::uint64_t nextNumber() {
    unsigned size = 0;
    const char* error = nullptr;
    const std::uint64_t value =
        llvm::decodeULEB128(rest.bytes_begin(), &size, rest.bytes_end(), &error);
    expect(error == nullptr);
    rest = rest.drop_front(size);
    return value;
  }

  llvm::StringRef nextText() {
    const std::uint64_t size = nextNumber();
    expect(size <= rest.size());
    return std::exchange(rest, rest.drop_front(size)).take_front(size);
  }

  void get(std::string& text) { text = nextText(); }

  void get(const Processor*& processor) { processor = findProcessor(nextText()); }

  void get(const Feature*& feature) { feature = &resolveFeature(nextText()); }

  void get(Target& target) {
    auto& [processor, sramecc, xnack, chip] = target;
    get(processor);
    get(sramecc);
    get(xnack);
    // The chip's name is a view, so it has to point into the table of devices.
    const llvm::StringRef name = nextText();
    const std::optional<Device> device = name.empty() ? std::nullopt : findDevice(name);
    chip = device ? device->target.chip : "";
  }

  template <typename Item>
  void get(std::map<std::string, Item>& items) {
    for (std::uint64_t count = nextNumber(); count > 0; --count) {
      std::string key;
      get(key);
      get(items[key]);
    }
  }

  template <typename Item>
  void get(std::optional<Item>& item) {
    if (nextNumber() != 0)
      get(item.emplace());
  }

  template <typename Item>
  void get(std::vector<Item>& items) {
    items.resize(nextNumber());
    for (Item& item : items)
      get(item);
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (Scalar<Value>)
      value = static_cast<Value>(nextNumber());
    else
      std::apply([&](auto&... fields) { (get(fields), ...); }, fieldsOf(value));
  }
};

template <typename Message>
std::string encodeMessage(const Message& message) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  stream.SetBufferSize(512); // Without a buffer, each byte would cost a call.
  Encoder{stream}.put(message);
  stream.flush();
  return bytes;
}

} // namespace

std::string encode(const Request& request) { return encodeMessage(request); }

std::string encode(const JobResult& result) { return encodeMessage(result); }

std::string encode(const Options& options) { return encodeMessage(options); }

std::string encode(const KernelReport& report) { return encodeMessage(report); }

std::string encode(const Target& target) { return encodeMessage(target); }

std::string encodeSettings(const Kernel& kernel) {
  const auto& [name, target, waveSize, code, entry, descriptor, isWaveSizeGuessed,
               descriptorAtOtherWaveSize, declared, metadata, launch, ldsEffort, byCompiler,
               isFunction, entryMisalignment, descriptorMisalignment, beforeRsrc1, declaresBlocks] =
      kernel;
  return encodeMessage(std::tie(target, waveSize, descriptor, isWaveSizeGuessed,
                                descriptorAtOtherWaveSize, declared, metadata, launch, ldsEffort,
                                byCompiler, isFunction, entryMisalignment, descriptorMisalignment,
                                beforeRsrc1, declaresBlocks));
}

void decode(std::string_view message, Request& request) {
  Decoder{llvm::StringRef(message)}.get(request);
}

void decode(std::string_view message, JobResult& result) {
  Decoder{llvm::StringRef(message)}.get(result);
}

void decode(std::string_view message, KernelReport& report) {
  Decoder{llvm::StringRef(message)}.get(report);
}

} // namespace gcnregs::driver
