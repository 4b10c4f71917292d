// Writes the grid that shows how each file fares on each device. The verdicts come as one flat
// list, so the number of devices is found by looking for where the first device recurs.

#include "output/findings/verdicts.h"

#include "output/table.h"
#include "output/terminal.h"

#include <array>

namespace gcnregs::output {

std::string_view nameOf(Status status) {
  static constexpr std::array kNames{"skip", "pass", "warn", "fail"};
  return kNames.at(static_cast<size_t>(status));
}

void writeGrid(llvm::raw_ostream& out, std::span<const Verdict> verdicts) {
  size_t devices = 1;
  while (devices < verdicts.size() && verdicts[devices].device != verdicts.front().device)
    ++devices;
  if (devices == verdicts.size()) {
    Table table{{{"device"}, {verdicts.front().file}}};
    for (const Verdict& verdict : verdicts)
      table.rows.push_back({verdict.device, std::string(nameOf(verdict.status)) +
                                                (verdict.reason.empty() ? "" : ": ") +
                                                verdict.reason});
    return writeAligned(out, table);
  }

  Table table{{{"file"}}};
  for (const Verdict& verdict : verdicts.first(devices))
    table.columns.push_back({verdict.device});
  for (size_t index = 0; index < verdicts.size(); ++index) {
    if (index % devices == 0)
      table.rows.push_back({verdicts[index].file});
    table.rows.back().emplace_back(nameOf(verdicts[index].status));
  }
  writeAligned(out, table);
  for (const Verdict& verdict : verdicts)
    if (verdict.status == Status::Skip)
      out << printable(verdict.file) << ": skipped on " << verdict.device << ": " << verdict.reason
          << '\n';
}

} // namespace gcnregs::output
