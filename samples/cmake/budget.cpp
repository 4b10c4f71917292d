// Prints how many VGPRs a kernel may use on a device, and still run four waves per SIMD.

#include <gcnregs/device.h>

#include <iostream>

int main(int argc, char** argv) {
  try {
    const gcnregs::Device device = gcnregs::resolveDevice(argc > 1 ? argv[1] : "MI300X");
    const gcnregs::Processor& processor = *device.target.processor;
    std::cout << gcnregs::vgprsForWaves(processor, processor.defaultWaveSize(), 4) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
