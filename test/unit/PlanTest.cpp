#include "gpulint/Project/Plan.h"

#include "TemporaryDirectory.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Project/Discovery/SourceSummary.h"
#include "gpulint/Support/Text.h"

namespace gpulint {
namespace {

using Strings = std::vector<std::string>;

const std::string kernelSource = "__global__ void k() {}\n";

/// Returns the flags of `unit`, except those that depend on the installed nvcc's host compiler.
Strings getExplicitFlags(const Unit &unit) {
  Strings flags = unit.flags;
  std::erase_if(flags, [](llvm::StringRef flag) {
    return flag.starts_with("--gcc-install-dir=") || flag.starts_with("-std=gnu");
  });
  return flags;
}

class PlanTest : public testing::Test, public TemporaryDirectory {
protected:
  /// Each entry is a file and the command that compiles it in build/.
  void writeDatabase(const std::vector<std::pair<std::string, std::string>> &entries,
                     const std::string &sourceRoot = "") {
    llvm::json::Array array;
    for (const auto &[file, command] : entries)
      array.push_back(llvm::json::Object{
          {"directory", (sourceRoot.empty() ? getRoot() : sourceRoot) + "/build"},
          {"file", "../" + file},
          {"command", command},
          {"unknown", 1}});
    writeFile("build/compile_commands.json",
              llvm::formatv("{0}", llvm::json::Value(std::move(array))));
  }

  llvm::Expected<Plan> tryMakePlan(const Strings &names = {}) {
    request.scope = {getRoot(), {}};
    for (const std::string &name : names.empty() ? Strings{"."} : names)
      request.scope.explicitPaths.push_back(canonicalizePath(name, getRoot()));
    return planRun(request, llvm::cantFail(Config::load(request.scope, options, {})));
  }
  Plan makePlan(const Strings &names = {}) { return llvm::cantFail(tryMakePlan(names)); }
  std::string getPlanError(const Strings &names = {}) {
    return llvm::toString(tryMakePlan(names).takeError());
  }

  /// Returns "file language toolchains" for each unit.
  Strings describeUnits(const Plan &plan) const {
    constexpr std::array languages{"cuda", "hip", "c++", "c", "opencl"};
    Strings result;
    for (const Unit &unit : plan.units)
      result.push_back(fmt::format("{} {} {}", getRelativePath(unit.file, getRoot()),
                                   languages[static_cast<int>(unit.language)],
                                   fmt::join(unit.toolchains.getNames(), ",")));
    return result;
  }

  PlanRequest request;
  ConfigOptions options;
};

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(SourceSummary, IgnoresMarkersOutsideCode) {
  SourceSummary summary =
      scanSource("// __global__ clFinish(q) \\\n __global__\n/* #include <a> */\n"
                 "auto s = R\"x(\" __device__ )x\"; int n = 1'000; char c = '\"';\n"
                 "#define __device__\ncl::sycl::cl_int i; cl::opt<int> o;\n"
                 "friend A operator<<<T>(A, B);\n  #  include \"b//c.h\"\n");
  EXPECT_FALSE(summary.hasDeviceCode || summary.usesOpenCL);
  ASSERT_EQ(summary.includes.size(), 1U);
  EXPECT_EQ(summary.includes[0].spelling, "b//c.h");
  EXPECT_TRUE(scanSource("k<float><<<1, 1>>>();").hasDeviceCode);
  EXPECT_TRUE(scanSource("const char *s = \"kernel void k() {}\";").usesOpenCL);
}

TEST(SourceSummary, IncludeGuardIsNotConditional) {
  SourceSummary summary = scanSource("#ifndef G\r\n#define G\r\n#include <a>\r\n#if X\r\n"
                                     "#include <b>\r\n#endif\r\n#endif\r\n");
  EXPECT_FALSE(summary.includes.at(0).isConditional);
  EXPECT_TRUE(summary.includes.at(1).isConditional);
}

TEST_F(PlanTest, InfersLanguages) {
  writeFile("a b.CU", kernelSource);
  writeFile("both.cu", "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\n");
  writeFile("hip.cu", "#include <hip/hip_runtime.h>\n");
  writeFile("inc/gpu.h", "#pragma once\n#include <hip/hip_runtime.h>\n");
  writeFile("inc/maybe.h", "#ifdef HIP\n#include <hip/hip_runtime.h>\n#endif\n");
  writeFile("inc/cl.hh", "#include <CL/cl.h>\n");
  writeFile("indirect.cpp", "#include \"gpu.h\"\n");
  writeFile("host.cpp", "#include \"maybe.h\"\n#include <cuda_runtime.h>\n");
  writeFile("kernel.cpp", kernelSource);
  writeFile("user.c", "#include \"cl.hh\"\n");
  writeFile("x.ocl", "");
  writeFile("z.cc", kernelSource + "void f() { hipDeviceSynchronize(); }");
  writeFile("wide.cpp", std::string("\xFF\xFE_\0_\0g\0l\0o\0b\0a\0l\0_\0_\0", 22));
  Plan result = makePlan();
  EXPECT_EQ(describeUnits(result),
            (Strings{"a b.CU cuda nvcc", "both.cu cuda nvcc", "hip.cu hip hipcc",
                     "indirect.cpp hip hipcc", "kernel.cpp cuda nvcc", "user.c c opencl",
                     "wide.cpp cuda nvcc", "x.ocl opencl opencl", "z.cc hip hipcc"}));
  ASSERT_EQ(result.skipped.size(), 1U);
  EXPECT_EQ(result.skipped[0].path, getPath("host.cpp"));
  EXPECT_EQ(result.headers.size(), 3U);
  EXPECT_TRUE(result.units[0].inferToolchains);
  EXPECT_EQ(makePlan({"host.cpp"}).units.size(), 1U);
}

TEST_F(PlanTest, TargetsOptionSelectsUnitsAndToolchains) {
  writeFile("a.cu", kernelSource);
  writeFile("b.cl", "");
  writeFile("c.cpp", "");
  options.targets = {"hipcc"};
  EXPECT_EQ(describeUnits(makePlan()), Strings{"a.cu cuda hipcc"});
  EXPECT_FALSE(makePlan().units[0].inferToolchains);
  EXPECT_MENTIONS(getPlanError({"b.cl"}),
                  "OpenCL code, which no toolchain in --targets (hipcc) supports");
  options.targets = {"all"};
  EXPECT_EQ(describeUnits(makePlan()),
            (Strings{"a.cu cuda nvcc,hipcc,clang,gcc5", "b.cl opencl opencl", "c.cpp c++ gcc5"}));
}

TEST_F(PlanTest, InfersIncludeDirectories) {
  writeFile("one/src/a.cu",
            "#include <lib/api.h>\n#include \"math.h\"\n#include <cuda_runtime.h>\n");
  writeFile("include/lib/api.h", "#include \"config.h\"\n");
  writeFile("one/conf/config.h", "");
  writeFile("another/config.h", "");
  writeFile("mocks/math.h", "");
  writeFile("mocks/cuda_runtime.h", "");
  EXPECT_EQ(makePlan({"one/src/a.cu"}).units.at(0).flags,
            (Strings{"-I" + getPath("include"), "-I" + getPath("one/conf")}));
  request.flags = {"-I" + getPath("another")};
  EXPECT_EQ(makePlan().units.at(0).flags,
            (Strings{"-I" + getPath("another"), "-I" + getPath("include")}));
}

TEST_F(PlanTest, InferredDirectoryDoesNotShadowSystemHeader) {
  writeFile("a.cu", "#include \"vendors/musa.h\"\n#include \"port.h\"\n");
  writeFile("vendors/musa.h", "#include <musa.h>\n");
  writeFile("compat/port.h", "");
  writeFile("compat/cuda.h", "");
  EXPECT_EQ(makePlan().units.at(0).flags, Strings{"-iquote" + getPath("compat")});
}

TEST_F(PlanTest, SkipsBuildArtifacts) {
  writeFile("src/a.cu", kernelSource);
  for (const char *name : {"out/CMakeCache.txt", "out/x.cu", "build/x.cu", ".cache/x.cu",
                           "CMakeFiles/3.25/CompilerIdCUDA/x.cu", "env/pyvenv.cfg", "env/x.cu"})
    writeFile(name, kernelSource);
  ASSERT_FALSE(llvm::sys::fs::create_link(getRoot(), getPath("src/loop")));
  ASSERT_FALSE(llvm::sys::fs::create_link(getPath("src/a.cu"), getPath("src/same.cu")));
  ASSERT_FALSE(llvm::sys::fs::create_link(getPath("self.cu"), getPath("self.cu")));
  EXPECT_EQ(describeUnits(makePlan()), Strings{"src/a.cu cuda nvcc"});
  EXPECT_EQ(describeUnits(makePlan({"out"})), Strings{"out/x.cu cuda nvcc"});
  writeDatabase({{"build/x.cu", "hipcc"}, {"CMakeFiles/3.25/CompilerIdCUDA/x.cu", "nvcc"}});
  EXPECT_EQ(describeUnits(makePlan()), (Strings{"build/x.cu hip hipcc", "src/a.cu hip hipcc"}));
}

TEST_F(PlanTest, FailsWithoutInputFiles) {
  writeFile("a.cpp", "");
  EXPECT_MENTIONS(getPlanError(), "nothing to check");
  EXPECT_MENTIONS(llvm::toString(findScope({getPath("gone")}).takeError()), "gone");
  request.skipUnrelated = true;
  EXPECT_TRUE(makePlan({"a.cpp"}).units.empty());
}

TEST_F(PlanTest, FailsOnInvalidDatabase) {
  writeFile("a.cu", kernelSource);
  for (const std::string &text :
       Strings{"", "[{", "{}", "[1]", R"([{"directory": "/", "file": "a"}])",
               std::string(100'000, '[')}) {
    writeFile("build/compile_commands.json", text);
    EXPECT_MENTIONS(getPlanError(), "compile_commands.json is not a valid compile database");
  }
  request.database = getRoot();
  EXPECT_MENTIONS(getPlanError(), "contains neither");
}

TEST_F(PlanTest, InvalidCommandMarksFileIncomplete) {
  writeFile("a.cu", kernelSource);
  writeDatabase({{"a.cu", "nvcc --options-file gone.rsp"}});
  Plan result = makePlan();
  EXPECT_TRUE(result.units.empty());
  EXPECT_EQ(result.skipped.at(0).state, FileStatus::State::Incomplete);
}

TEST_F(PlanTest, AppendsExtraFlagsAndInterpolatesMissingCommands) {
  for (const char *name : {"gpu/a.cu", "gpu/new.cu", "far/b.cu", "gpu/host.cpp"})
    writeFile(name, kernelSource);
  writeDatabase({{"far/b.cu", "nvcc -DFAR"},
                 {"gpu/host.cpp", "g++ -DHOST"},
                 {"gpu/a.cu", "nvcc -DNEAR -std=c++14 --expt-relaxed-constexpr"}});
  request.flags = {"-std=c++20", "--no-such-flag"};
  Plan result = makePlan({"gpu"});
  ASSERT_EQ(describeUnits(result), (Strings{"gpu/a.cu cuda nvcc", "gpu/new.cu cuda nvcc"}));
  for (const Unit &unit : result.units) {
    EXPECT_EQ(getExplicitFlags(unit), (Strings{"-DNEAR", "-std=c++20"}));
    EXPECT_TRUE(unit.relaxedConstexpr);
    EXPECT_EQ(unit.hasCommand, unit.file == getPath("gpu/a.cu"));
  }
  EXPECT_MENTIONS(result.warnings.at(0), "--no-such-flag");
}

TEST_F(PlanTest, ReadsCompileFlagsTxt) {
  writeFile("src/a.cu", kernelSource);
  writeFile("compile_flags.txt", "-xc++\r-I\r\nmy inc\r\n\r\n-DA\r\n");
  EXPECT_EQ(describeUnits(makePlan({"src"})), Strings{"src/a.cu cuda nvcc"});
  EXPECT_EQ(makePlan({"src"}).units[0].flags, (Strings{"-I" + getPath("my inc"), "-DA"}));
}

TEST_F(PlanTest, RelocatesDatabasePaths) {
  writeFile("src/a.cu", kernelSource);
  for (std::string sourceRoot : {"/elsewhere/tree", "C:/work/tree"}) {
    writeDatabase({{"src/a.cu", "nvcc -I" + sourceRoot + "/inc -I../rel"}}, sourceRoot);
    Unit unit = makePlan().units.at(0);
    EXPECT_TRUE(unit.hasCommand);
    EXPECT_EQ(getExplicitFlags(unit), (Strings{"-I" + getPath("inc"), "-I" + getPath("rel")}));
  }
}

TEST_F(PlanTest, CreatesOneUnitPerDistinctConfiguration) {
  writeFile("a.cu", "#include <a.h>\n#define ON(n) PART_##n\n");
  writeFile("inc/a.h", "#ifdef WIDE\n#endif\n");
  writeFile("other/a.h", "");
  auto countUnits = [&](const std::string &first, const std::string &second) {
    writeDatabase(
        {{"a.cu", "nvcc " + first + " -I../inc"}, {"a.cu", "nvcc " + second + " -I../inc"}});
    return makePlan().units.size();
  };
  EXPECT_EQ(countUnits("-Dx_EXPORTS -o 1.o", "-Dy_EXPORTS -Iunused"), 1U);
  EXPECT_EQ(countUnits("", "-DWIDE"), 2U);
  EXPECT_EQ(countUnits("-DPART_1", "-DPART_2"), 2U);
  EXPECT_EQ(countUnits("-DWIDE=V -DV=1", "-DWIDE=V -DV=2"), 2U);
  EXPECT_EQ(countUnits("", "-DNDEBUG"), 2U);
  EXPECT_EQ(countUnits("", "-I../other"), 2U);
  EXPECT_EQ(countUnits("", "--expt-relaxed-constexpr"), 2U);
  EXPECT_EQ(countUnits("-arch=sm_90", "-arch=sm_80"), 1U);
  EXPECT_EQ(makePlan().units[0].architectures, (Strings{"sm_80", "sm_90"}));
  writeFile("inc/a.h", "#include PLUGIN\n");
  EXPECT_EQ(countUnits("-DX", "-DY"), 2U);
}

TEST_F(PlanTest, NamedHeaderSelectsIncluders) {
  writeFile("inc/deep.h", "");
  writeFile("inc/top.h", "#if X\n#include \"deep.h\"\n#endif\n");
  writeFile("inc/alone.h", "#include <hip/hip_runtime.h>\n");
  writeFile("test/uses.cu", "#include <top.h>\n");
  writeFile("test/other.cu", kernelSource);
  EXPECT_EQ(describeUnits(makePlan({"inc/deep.h"})), Strings{"test/uses.cu cuda nvcc"});
  EXPECT_EQ(describeUnits(makePlan({"inc"})),
            (Strings{"inc/alone.h hip hipcc", "test/uses.cu cuda nvcc"}));
  Plan headerOnlyPlan = makePlan({"inc/alone.h"});
  EXPECT_TRUE(headerOnlyPlan.units.empty());
  EXPECT_TRUE(headerOnlyPlan.headers.at(0).isRequired);
  Unit unit = headerOnlyPlan.makeHeaderUnit(headerOnlyPlan.headers[0].path);
  EXPECT_TRUE(unit.isHeader);
  EXPECT_EQ(unit.language, Language::Hip);
}

TEST_F(PlanTest, HeaderOnlyProjectUsesTopLevelHeader) {
  writeFile("all.h", "#include \"detail/part.cuh\"\n");
  writeFile("detail/part.cuh", kernelSource);
  writeFile("plain.h", "");
  Plan result = makePlan();
  EXPECT_EQ(describeUnits(result), Strings{"all.h cuda nvcc"});
  EXPECT_TRUE(result.units[0].isHeader);
  EXPECT_TRUE(result.headers.at(0).isRequired);
}

TEST_F(PlanTest, ChecksIncludedSourceThroughIncluder) {
  writeFile("main.cu", "#include \"kernels.cu\"\nint main() {}\n");
  writeFile("kernels.cu", kernelSource);
  writeFile("test.cu", "#define TESTING\n#include \"main.cu\"\n");
  Plan result = makePlan();
  EXPECT_EQ(describeUnits(result), (Strings{"main.cu cuda nvcc", "test.cu cuda nvcc"}));
  EXPECT_EQ(result.headers.at(0).path, getPath("kernels.cu"));
}

TEST_F(PlanTest, ShardsPartitionUnits) {
  writeFile("named.h", "");
  for (int i = 0; i < 40; ++i)
    writeFile(fmt::format("k{}.cu", i), i % 10 ? "" : "#include \"named.h\"\n");
  writeFile("host.cpp", "");
  Plan fullPlan = makePlan({".", "named.h"});
  std::vector<Unit> allUnits;
  std::size_t skippedCount = 0;
  int ownerCount = 0;
  std::set<std::string> digests;
  for (unsigned index = 1; index <= 3; ++index) {
    request.shard = Shard{index, 3};
    Plan shardPlan = makePlan({".", "named.h"});
    EXPECT_FALSE(shardPlan.units.empty());
    bool ownsHeader = shardPlan.headers.at(0).isRequired;
    ownerCount += ownsHeader;
    EXPECT_EQ(
        llvm::count_if(shardPlan.units, [](auto &unit) { return unit.file.ends_with("0.cu"); }),
        ownsHeader ? 4 : 0);
    llvm::append_range(allUnits, shardPlan.units);
    skippedCount += shardPlan.skipped.size();
    digests.insert(shardPlan.digest);
  }
  llvm::sort(allUnits);
  EXPECT_EQ(allUnits, fullPlan.units);
  EXPECT_EQ(skippedCount, 1U);
  EXPECT_EQ(ownerCount, 1);
  EXPECT_EQ(digests.size(), 1U);
  for (const char *text : {"0/2", "3/2", "1", "a/b", "1/0"})
    EXPECT_MENTIONS(llvm::toString(parseShard(text).takeError()), "not a shard");
}

} // namespace
} // namespace gpulint
