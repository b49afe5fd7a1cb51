#include "gpulint/Core/Json.h"

#include <gtest/gtest.h>
#include <llvm/Support/FormatVariadic.h>

#include <random>

namespace gpulint {
namespace {

template <class T> llvm::Expected<T> roundTripJson(const T &value) {
  return llvm::json::parse<T>(llvm::formatv("{0}", toJSON(value)).str());
}

TEST(Json, RoundTripsArbitraryBytes) {
  std::mt19937 random(1);
  auto makeRandomBytes = [&] {
    std::string bytes(random() % 6, ' ');
    unsigned limit = random() % 2 ? 128 : 256;
    for (char &byte : bytes)
      byte = static_cast<char>(random() % limit);
    return bytes;
  };
  for (int round = 0; round < 200; ++round) {
    const Location location{makeRandomBytes(), 1, 2, 3, 4};
    Finding finding{.check = "host-call",
                    .severity = Severity(round % 2),
                    .message = makeRandomBytes(),
                    .location = location,
                    .cause = makeRandomBytes(),
                    .verdicts = {{Toolchain::Nvcc, Verdict(round % 4)}, {Toolchain::OpenCL, {}}},
                    .notes = {{Note::Kind(round % 3),
                               {makeRandomBytes(), 5, 6, 7, 8},
                               makeRandomBytes(),
                               makeRandomBytes()}},
                    .advice = makeRandomBytes()};
    if (round % 5 != 0)
      finding.fix = Fix{round % 2 == 0,
                        round % 3 == 0,
                        makeRandomBytes(),
                        {{makeRandomBytes(), 9, 10, makeRandomBytes()}},
                        {makeRandomBytes()}};
    UnitOutcome outcome{{finding},
                        {Toolchain::Hipcc},
                        {makeRandomBytes()},
                        {makeRandomBytes(), makeRandomBytes()},
                        {makeRandomBytes()},
                        {makeRandomBytes()},
                        3,
                        2};
    UnitOutcome copy = llvm::cantFail(roundTripJson(outcome));
    auto tieFields = [](const UnitOutcome &o) {
      return std::tie(o.findings, o.toolchains, o.projectFiles, o.incompleteReasons, o.parseErrors,
                      o.log, o.deviceFunctionCount, o.analyzedDeviceFunctionCount);
    };
    ASSERT_TRUE(tieFields(copy) == tieFields(outcome)) << round;
    FileStatus file{makeRandomBytes(), FileStatus::State(round % 3), makeRandomBytes()};
    ASSERT_EQ(llvm::cantFail(roundTripJson(file)), file);
  }
}

TEST(Json, ErrorNamesInvalidMember) {
  llvm::json::Value value = toJSON(Finding{});
  (*value.getAsObject())["severity"] = "fatal";
  Finding finding;
  llvm::json::Path::Root root("finding");
  ASSERT_FALSE(fromJSON(value, finding, root));
  EXPECT_EQ(llvm::toString(root.getError()), "unknown name at finding.severity");
}

} // namespace
} // namespace gpulint
