#include "driver/wire.h"
#include "gcnregs/check.h"
#include "gcnregs/error.h"

#include <doctest/doctest.h>

namespace gcnregs::test {
namespace {

constexpr auto kOverflow = TEST_DATA "/cases/vgpr-tuple-tail/bad.s";

TEST_CASE("a file is checked in this process") {
  const Result result = Checker().checkFile(kOverflow);
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].rule == "vgpr-overflow");
  CHECK(result.findings[0].location.line == 12);
  CHECK(result.kernels.at(0).referenced.vgprs == 9);
}

TEST_CASE("a buffer is checked for the device in the options") {
  Options options;
  options.devices = {resolveDevice("gfx1100").target};
  options.definitions = {{"last", 17}};
  const Result result = Checker(options).checkBuffer("v_mov_b32 v[last], 0\ns_endpgm", "k.s");
  CHECK(result.kernels.at(0).target == "gfx1100");
  CHECK(result.kernels.at(0).referenced.vgprs == 18);
}

TEST_CASE("a bad input is a failure, and a bad option an exception") {
  CHECK(Checker().checkFile(TEST_DATA "/absent.s").failures.size() == 1);
  Options options;
  options.levels["no-such-rule"] = Level::Off;
  CHECK_THROWS_AS(Checker{options}, Error);
}

TEST_CASE("a result crosses the wire whole, and a cut message is refused") {
  driver::JobResult sent;
  sent.outcome.result = Checker().checkFile(kOverflow);
  const std::string message = driver::encode(sent);
  driver::JobResult received;
  driver::decode(message, received);
  CHECK(received.outcome.result.findings.at(0).notes.at(0).location.line == 22);
  CHECK(driver::encode(received) == message);
  driver::JobResult cut;
  CHECK_THROWS_AS(driver::decode(message.substr(0, message.size() / 2), cut), Error);
}

} // namespace
} // namespace gcnregs::test
