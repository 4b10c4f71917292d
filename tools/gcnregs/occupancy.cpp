#include "commands.h"
#include "output/report/kernels.h"
#include "project/device_names.h"
#include "project/settings.h"
#include "query.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::tool {
namespace {

constexpr unsigned kMostEncodedSgprs = 112;

class OccupancyQuery : public Command {
public:
  void declare(Arguments& arguments) override {
    query.declare(arguments);
    arguments.number("--vgprs", vgprs, "The number of VGPRs that a wave uses");
    arguments.number("--agprs", agprs, "The number of AGPRs that a wave uses");
    arguments.number(
        "--sgprs", sgprs,
        "The number of SGPRs that a wave uses, including VCC, FLAT_SCRATCH and XNACK_MASK");
    arguments.number("--lds", lds, "The bytes of LDS that a workgroup uses");
    arguments.text("--workgroup-size", "X[,Y[,Z]]", workgroupSize,
                   "The number of work-items in a workgroup (default: 256)");
    arguments.number("--wave-size", waveSize, "The number of lanes in a wave, 32 or 64");
    arguments.flag("--cu-mode", resources.cuMode,
                   "On RDNA, assume CU mode, which keeps a workgroup in one compute unit");
    arguments.flag("--table", showsTable, "Like --waves, for every possible number of waves");
    arguments.number("--waves", waves,
                     "Show the most registers and LDS that still allow N waves per SIMD", 1);
  }

  ExitCode run() override {
    processor = project::deviceNamed(query.names.front()).target.processor;
    if ((showsTable || waves) && (vgprs || agprs || sgprs || lds))
      throw Error(
          "--waves and --table give budgets, so they take no --vgprs, --agprs, --sgprs or --lds");
    gatherResources();
    if (showsTable)
      printTable();
    else if (waves)
      printBudget();
    else
      printOccupancy();
    return ExitCode::Success;
  }

private:
  void gatherResources() {
    auto within = [&](std::uint64_t value, unsigned most, std::string_view what) {
      if (value > most)
        throw Error(
            formatted("{} allows at most {} {}, and not {}", processor->name, most, what, value));
      return static_cast<unsigned>(value);
    };
    resources.vgprs = within(vgprs.value_or(0), processor->maxVectorRegisters(), "VGPRs");
    resources.agprs = within(agprs.value_or(0), processor->agprs, "AGPRs");
    within(vectorRegisterTotal(*processor, resources.vgprs, resources.agprs),
           processor->maxVectorRegisters(), "VGPRs and AGPRs");
    resources.sgprs = within(sgprs.value_or(0), kMostEncodedSgprs, "SGPRs");
    resources.ldsBytes = within(lds.value_or(0), processor->maxLdsPerWorkgroup, "bytes of LDS");
    resources.workgroupSize =
        within(llvm::product_of(project::parseWorkgroupSize(workgroupSize), std::uint64_t{1}),
               processor->maxWorkgroupSize, "work-items");
    resources.waveSize = waveSize ? project::checkedWaveSize(*waveSize) : 0;
    occupancy = occupancyOf(*processor, resources);
  }

  void printOccupancy() const {
    const std::optional<NextWave> next = nextWaveOf(*processor, resources);
    const unsigned largest = largestWorkgroup(*processor, resources);
    auto ifNext = [&](unsigned value) { return next ? value : output::Value(); };
    const NextWave step = next.value_or(NextWave());
    if (!query.wantsText())
      return query.print({{"waves_per_simd", occupancy.wavesPerSimd},
                          {"limited_by", std::string(nameOf(occupancy.limitedBy))},
                          {"max_waves_per_simd", processor->maxWavesPerSimd},
                          {"largest_workgroup", largest},
                          {"next_waves_per_simd", ifNext(step.wavesPerSimd)},
                          {"shed_vgprs", ifNext(step.shed.vgprs)},
                          {"shed_agprs", ifNext(step.shed.agprs)},
                          {"shed_sgprs", ifNext(step.shed.sgprs)},
                          {"shed_lds_bytes", ifNext(step.shed.ldsBytes)}});
    llvm::outs() << output::describeOccupancy(occupancy, next) << '\n';
    if (largest < resources.workgroupSize)
      llvm::outs() << formatted("A workgroup of {} work-items cannot launch; at most {} fit.\n",
                                resources.workgroupSize, largest);
  }

  [[nodiscard]] output::Record recordOf(unsigned count, const Amounts& most) const {
    return {{"waves_per_simd", count},
            {"max_vgprs", std::min(most.vgprs, vgprsForWorkgroup(*processor, resources))},
            {"max_sgprs", processor->allocatesSgprs() ? most.sgprs : output::Value()},
            {"max_lds_bytes", most.ldsBytes}};
  }

  void printBudget() const {
    const std::optional<Amounts> most = budgetForWaves(*processor, resources, *waves);
    if (!most) {
      const Resources bare{.waveSize = resources.waveSize,
                           .workgroupSize = resources.workgroupSize,
                           .cuMode = resources.cuMode};
      throw Error(formatted(
          "{} runs at most {} per SIMD in workgroups of {} work-items", processor->name,
          counted(occupancyOf(*processor, bare).wavesPerSimd, "wave"), resources.workgroupSize));
    }
    query.print(recordOf(*waves, *most));
  }

  void printTable() const {
    std::vector<output::Record> records;
    output::Table table{{{"waves", true}, {"VGPRs", true}, {"SGPRs", true}, {"LDS", true}}};
    for (unsigned count = processor->maxWavesPerSimd; count > 0; --count) {
      const std::optional<Amounts> most = budgetForWaves(*processor, resources, count);
      if (!most)
        continue;
      std::vector<std::string>& row = table.rows.emplace_back();
      for (const output::Entry& entry : records.emplace_back(recordOf(count, *most)))
        row.push_back(entry.value == output::Value() ? "any" : output::bareValue(entry.value));
    }
    if (query.wantsText())
      output::writeAligned(llvm::outs(), table);
    else
      query.print("steps", records);
  }

  Query query;
  std::optional<unsigned> vgprs;
  std::optional<unsigned> agprs;
  std::optional<unsigned> sgprs;
  std::optional<unsigned> lds;
  std::string workgroupSize = "256";
  std::optional<unsigned> waveSize;
  std::optional<unsigned> waves;
  bool showsTable = false;
  const Processor* processor = nullptr;
  Resources resources;
  Occupancy occupancy;
};

} // namespace

std::unique_ptr<Command> occupancyCommand() { return std::make_unique<OccupancyQuery>(); }

} // namespace gcnregs::tool
