#pragma once

#include "output/device/record.h"

namespace gcnregs::output {

/// Writes the output of `info`: the records from `recordOf`, side by side under their titles.
void writeCards(llvm::raw_ostream& out, std::span<const std::string> titles,
                std::span<const Record> records);

} // namespace gcnregs::output
