// Writes the tables that hold numbers private to LLVM. It runs during the build, so they always
// match the LLVM that gcnregs is linked with.

#include "tables.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

namespace {

void write(const std::string& path, const std::string& text) {
  llvm::ExitOnError()(llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << text;
    return llvm::Error::success();
  }));
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): it fails the build.
  const std::string folder = argc == 2 ? argv[1] : ".";
  write(folder + "/gcn1_table.inc", gcnregs::isa::gcn1::deriveTable());
  write(folder + "/operand_names.inc", gcnregs::isa::deriveOperandNames());
  write(folder + "/llvm_flags.inc", gcnregs::isa::deriveLlvmFlags());
  write(folder + "/pseudo_opcodes.inc", gcnregs::isa::derivePseudoOpcodes());
}
