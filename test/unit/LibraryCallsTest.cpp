#include "gpulint/Toolchain/LibraryCalls.h"

#include <gtest/gtest.h>

namespace gpulint {
namespace {

TEST(LibraryCalls, DependsOnArgumentsToolchainAndFlag) {
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"sqrt", "f"}), true);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"sqrt", "i"}), false);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"sqrt", "i", 17, true}), true);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Hipcc, {"sqrt", "i"}), true);
  EXPECT_EQ(getDeviceVerdict(Toolchain::Nvcc, {"sin", "l", 17, true}), Verdict::Miscompiles);
}

TEST(LibraryCalls, DependsOnLanguageStandard) {
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Clang, {"swap", "ii", 17}), false);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Clang, {"swap", "ii", 20}), true);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Clang, {"swap", "ii", 23}), true);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Clang, {"swap", "ii", 98}), false);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Clang, {"clamp", "iii", 14}), std::nullopt);
}

TEST(LibraryCalls, PatternsMatchArgumentCount) {
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"move", "o"}), true);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"move", "ppp"}), std::nullopt);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"rand", ""}), false);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"printf", "pifd"}), true);
}

TEST(LibraryCalls, ReturnsNulloptForUnlistedCalls) {
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"sqrt", "o"}), std::nullopt);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Nvcc, {"sort", "pp"}), std::nullopt);
  EXPECT_EQ(isAllowedOnDevice(Toolchain::Gcc5, {"sqrt", "f"}), std::nullopt);
}

} // namespace
} // namespace gpulint
