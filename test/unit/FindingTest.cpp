#include "gpulint/Core/Finding.h"

#include <gtest/gtest.h>

namespace gpulint {
namespace {

Finding makeHostCallFinding(unsigned line, Toolchain toolchain, Verdict verdict) {
  return {.check = "host-call", .location = {"/a.cu", line, 1}, .verdicts = {{toolchain, verdict}}};
}

TEST(MergeFindings, MergesVerdictsAtSameLocation) {
  std::vector findings{makeHostCallFinding(2, Toolchain::Nvcc, Verdict::Miscompiles),
                       makeHostCallFinding(1, Toolchain::Nvcc, Verdict::Rejects),
                       makeHostCallFinding(2, Toolchain::Hipcc, Verdict::Rejects)};
  mergeFindings(findings);
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_EQ(findings[1].getAffectedToolchains(), (ToolchainSet{Toolchain::Nvcc, Toolchain::Hipcc}));
}

TEST(MergeFindings, DropsFixThatDiffersBetweenInstantiations) {
  std::vector findings(2, makeHostCallFinding(1, Toolchain::Nvcc, Verdict::Rejects));
  findings[0].fix = Fix{.edits = {{"/a.cu", 0, 1, "float"}}};
  findings[1].fix = Fix{.edits = {{"/a.cu", 0, 1, "double"}}};
  mergeFindings(findings);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_FALSE(findings[0].fix);
}

} // namespace
} // namespace gpulint
