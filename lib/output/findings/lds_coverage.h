#pragma once

// Says how many LDS instructions were checked for races, and why the others were not.

#include "gcnregs/model/report.h"
#include "support/json_writer.h"

namespace gcnregs::output {

LdsCoverage sumOfLdsCoverage(std::span<const KernelReport> kernels);

/// Says how many instructions were checked, as in "12 of 16 LDS instructions (75%)".
std::string describeJudgedShare(const LdsCoverage& coverage);

/// Says how many instructions were checked, and how many were left out for each reason.
std::string describe(const LdsCoverage& coverage);

/// Writes the attribute "lds_coverage".
void writeLdsCoverage(JsonWriter& json, const std::optional<LdsCoverage>& coverage);

} // namespace gcnregs::output
