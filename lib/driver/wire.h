#pragma once

// What crosses between the parent and a worker, as MessagePack. Both ends are the same program,
// so the format has no version and no names.

#include "driver/job.h"

#include <string>
#include <string_view>

namespace gcnregs::driver {

struct Request {
  std::uint64_t input = 0; ///< An index into the inputs, which a worker inherits.
  std::optional<Part> part;
};

std::string encode(const Request& request);
std::string encode(const JobResult& result);

/// These throw `Error` if the message is cut off.
void decode(std::string_view message, Request& request);
void decode(std::string_view message, JobResult& result);

} // namespace gcnregs::driver
