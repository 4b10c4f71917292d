// Prints the most VGPRs that are live in each kernel of a file.

#include <gcnregs/check.h>

#include <iostream>

int main(int argc, char** argv) {
  const gcnregs::Result result = gcnregs::Checker().checkFile(argc > 1 ? argv[1] : "kernel.s");
  for (const gcnregs::KernelReport& kernel : result.kernels)
    std::cout << kernel.name << ' ' << kernel.live->vgprs << '\n';
  for (const gcnregs::Unchecked& input : result.failures)
    std::cerr << input.file << ": " << input.reason << '\n';
  return result.failures.empty() ? 0 : 2;
}
