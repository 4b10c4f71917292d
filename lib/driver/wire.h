#pragma once

// The messages between the parent and a worker. Both ends are the same program, so the format has
// no version and no field names.

#include "driver/job.h"
#include "model/kernel.h"

#include <string>
#include <string_view>

namespace gcnregs::driver {

/// One job, as it is sent to a worker. `contents` and `options` are large, so each is left out if
/// the worker still has it from an earlier request.
struct Request {
  std::string path;
  bool isNamed = true;
  JobOptions jobOptions;
  std::optional<Part> part;
  bool hasContents = false;
  std::optional<std::string> contents = {};
  std::optional<Options> options = {};
};

std::string encode(const Request& request);
std::string encode(const JobResult& result);
std::string encode(const Options& options);
std::string encode(const KernelReport& report);
std::string encode(const Target& target);
/// Encodes all of a kernel but its name and its place in the code. This is never sent, and only
/// serves to tell whether two kernels are alike.
std::string encodeSettings(const Kernel& kernel);

/// Each `decode` throws `Error` if the message is cut off.
void decode(std::string_view message, Request& request);
void decode(std::string_view message, JobResult& result);
void decode(std::string_view message, KernelReport& report);

} // namespace gcnregs::driver
