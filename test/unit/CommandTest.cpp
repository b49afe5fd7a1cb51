#include "gpulint/Project/Commands/Command.h"

#include "Project/Commands/UnitFlags.h"
#include "TemporaryDirectory.h"
#include "gpulint/Support/Text.h"

#include <random>

namespace gpulint {
namespace {

using Strings = std::vector<std::string>;

Unit parseArguments(const Strings &arguments, const std::string &file,
                    const std::string &directory = "/p/build", bool windows = false,
                    Relocation relocation = {}) {
  Command command = llvm::cantFail(
      CommandParser(std::move(relocation)).parseCommand(arguments, directory, file, windows));
  Unit unit = UnitBuilder().buildUnit(file, command.language.value(), command);
  unit.toolchains = command.toolchains;
  return unit;
}

Unit parseCommand(const std::string &line, const std::string &file = "/p/a.cu",
                  const std::string &directory = "/p/build") {
  return parseArguments(splitCommandLine(line), file, directory);
}

Unit parseExtraFlags(const std::string &line, Language language = Language::Cuda) {
  return UnitBuilder().buildUnit(
      "/p/a", language, llvm::cantFail(CommandParser().parseFlags(splitCommandLine(line), "/p")));
}

std::string getParseError(const std::string &line, const std::string &directory) {
  return llvm::toString(
      CommandParser().parseCommand(splitCommandLine(line), directory, "/p/a.cu").takeError());
}

TEST(Command, ParsesCMakeNvccCommand) {
  Unit unit = parseCommand(
      "/sdk/bin/nvcc -forward-unknown-to-host-compiler -DN=4 -I/p/gpu/../inc "
      "-isystem=/dep -O3 --generate-code=arch=compute_120a,code=[sm_120a] "
      "--generate-code=arch=compute_75,code=[compute_75,sm_75] -Xcompiler=-fPIC "
      "-use_fast_math -extended-lambda -compress-mode=size -Xcompiler \"-Wall -Wextra\" "
      "-std=c++17 -x cu -rdc=true -c /p/a.cu -o a.o");
  EXPECT_EQ(unit.flags, (Strings{"-DN=4", "-I/p/inc", "-isystem/dep", "-O2", "-std=c++17"}));
  EXPECT_EQ(unit.architectures, (Strings{"sm_75", "sm_120a"}));
  EXPECT_EQ(unit.toolchains, ToolchainSet{Toolchain::Nvcc});
  EXPECT_EQ(unit.sdkHint, "/sdk");
  EXPECT_TRUE(unit.extendedLambda && unit.relocatableDeviceCode);
  EXPECT_FALSE(unit.relaxedConstexpr);
}

TEST(Command, ParsesBearMakeCommand) {
  Unit unit =
      parseArguments({"nvcc", "-c", "--threads=0", "-t=0", "-O0", "--generate-code",
                      "arch=compute_80,code=[compute_80,sm_80]", "-DBF16", "-o", "train", "a.cu"},
                     "/p/a.cu");
  EXPECT_EQ(unit.flags, Strings{"-DBF16"});
  EXPECT_EQ(unit.architectures, Strings{"sm_80"});
}

TEST(Command, ParsesPyTorchExtensionCommand) {
  Unit unit =
      parseCommand(R"(ccache /sdk/bin/nvcc -I/venv/inc -c -c /p/a.cu --expt-relaxed-constexpr )"
                   R"(--compiler-options ''"'"'-DQUOTED'"'"'' -gencode=arch=compute_90,code=sm_90 )"
                   R"(-gencode=arch=compute_90,code=compute_90 -std=c++20)");
  EXPECT_EQ(unit.flags, (Strings{"-I/venv/inc", "-DQUOTED", "-std=c++20"}));
  EXPECT_EQ(unit.architectures, Strings{"sm_90"});
  EXPECT_TRUE(unit.relaxedConstexpr);
}

TEST(Command, CompilerWrappersSelectCudaForCppFiles) {
  Unit kokkos = parseCommand(
      "/p/bin/nvcc_wrapper -DPAIR=a,b -Werror -extended-lambda -arch=sm_80 -c a.cpp", "/p/a.cpp");
  EXPECT_EQ(kokkos.language, Language::Cuda);
  EXPECT_EQ(kokkos.flags, Strings{"-DPAIR=a,b"});
  EXPECT_TRUE(kokkos.extendedLambda);

  Unit bazel =
      parseCommand("ext/crosstool_wrapper_driver_is_not_gcc -MD -MF a.d -iquote . -isystem ext/e "
                   "-D_FORTIFY_SOURCE=1 -fno-canonical-system-headers -x cuda --cuda-path=ext/cuda "
                   "--cuda-gpu-arch=sm_80 -nvcc_options=relaxed-constexpr -nvcc_options=ftz=true",
                   "/p/a.cu.cc", "/p");
  EXPECT_EQ(bazel.flags, (Strings{"-iquote/p", "-isystem/p/ext/e"}));
  EXPECT_EQ(bazel.toolchains, ToolchainSet{Toolchain::Nvcc});
  EXPECT_EQ(bazel.architectures, Strings{"sm_80"});
  EXPECT_EQ(bazel.sdkHint, "/p/ext/cuda");
  EXPECT_TRUE(bazel.relaxedConstexpr);
}

TEST(Command, ParsesHipCommands) {
  Unit hipcc =
      parseCommand("/rocm/bin/hipcc -isystem /rocm/llvm/lib/clang/13.0.1/include/.. -use_fast_math "
                   "--offload-arch=gfx90a:xnack- --amdgpu-target=gfx1030,gfx908 -fgpu-rdc -c a.cpp",
                   "/p/a.cpp");
  EXPECT_EQ(hipcc.language, Language::Hip);
  EXPECT_EQ(hipcc.flags, (Strings{"-O2", "-DHIP_FAST_MATH"}));
  EXPECT_EQ(hipcc.architectures, (Strings{"gfx90a", "gfx908", "gfx1030"}));
  EXPECT_TRUE(hipcc.relocatableDeviceCode);

  Unit clang = parseCommand(
      "/rocm/lib/llvm/bin/amdclang++ -mllvm -Inot-a-directory -std=c++17 -x hip -c a.cu");
  EXPECT_EQ(clang.flags, Strings{"-std=c++17"});
  EXPECT_EQ(clang.toolchains, ToolchainSet{Toolchain::Hipcc});
  EXPECT_EQ(clang.sdkHint, "/rocm");

  Unit nvidiaUnit =
      parseCommand("hipcc -D__HIP_PLATFORM_NVIDIA__ -arch=sm_80 -c a.hip", "/p/a.hip");
  EXPECT_EQ(nvidiaUnit.language, Language::Hip);
  EXPECT_EQ(nvidiaUnit.toolchains, ToolchainSet{Toolchain::Nvcc});
}

TEST(Command, PerlHipccAddsDefaultStandardFlag) {
  TemporaryDirectory directory;
  std::string hipcc = directory.writeFile("bin/hipcc", "");
  EXPECT_EQ(parseCommand(hipcc + " -O0").flags, Strings{});
  directory.writeFile("bin/hipcc.pl", "$HIPCXXFLAGS .= \" -std=c++11\";\n");
  EXPECT_EQ(parseCommand(hipcc + " -O0").flags, Strings{"-std=c++11"});
  EXPECT_EQ(parseCommand(hipcc + " -O0 -std=gnu++17").flags, Strings{"-std=gnu++17"});
}

TEST(Command, InfersLanguageFromCompilerAndSuffix) {
  EXPECT_EQ(parseCommand("nvcc -c a.cpp", "/p/a.cpp").language, Language::Cxx);
  EXPECT_EQ(parseCommand("nvcc -x cu -c a.cpp", "/p/a.cpp").language, Language::Cuda);
  EXPECT_EQ(parseCommand("hipcc -c a.c", "/p/a.c").language, Language::C);
  EXPECT_EQ(parseCommand("hipcc -x c++ -c a.cpp", "/p/a.cpp").language, Language::Cxx);
  EXPECT_EQ(parseCommand("x86_64-linux-gnu-g++-12 -c a.c", "/p/a.c").language, Language::Cxx);
  EXPECT_EQ(parseCommand("clang++-19 -c a.CU", "/p/a.CU").toolchains,
            ToolchainSet{Toolchain::Clang});
}

TEST(Command, SkipsCompilerLaunchers) {
  for (std::string launcher :
       {"ccache", "/bin/sccache", "env -i CC=/bin/gcc", "TMP=/t", "nice -n 5",
        "cmake -E env A=1 ccache", "python3 tools/scripts/wrap.py", ": &&"})
    EXPECT_EQ(parseCommand(launcher + " hipcc -O0 -DA -c a.cpp && rm -I x", "/p/a.cpp"),
              parseCommand("hipcc -O0 -DA -c a.cpp", "/p/a.cpp"))
        << launcher;
  EXPECT_EQ(parseCommand("cd sub && nvcc -Iinc").flags, Strings{"-I/p/build/sub/inc"});
  EXPECT_EQ(parseCommand("wrapper -ccbin clang++ -c a.cu").toolchains,
            ToolchainSet{Toolchain::Nvcc});
}

TEST(Command, ParsesWindowsCommands) {
  Strings arguments = splitCommandLine(
      R"(C:\CUDA\bin\NVCC.exe -IC:\p\inc -isystem="C:\p\a dep" -Xcompiler="/W3 /DHOST /EHsc" )"
      R"("--generate-code=arch=compute_86,code=[compute_86,sm_86]" /Zc:preprocessor -x cu )"
      R"(-c C:\p\a.cu -Xcompiler=-FdCMakeFiles\p.dir\,-FS -I..\rel)",
      /*isWindows=*/true);
  Unit unit = parseArguments(arguments, "/q/a.cu", "C:/p/build", true, {"C:/p", "/q"});
  EXPECT_EQ(unit.flags, (Strings{"-I/q/inc", "-isystem/q/a dep", "-DHOST", "-I/q/rel"}));
  EXPECT_EQ(unit.architectures, Strings{"sm_86"});
  EXPECT_EQ(parseArguments({"cl.exe", "/DA", "/I", "inc", "/std:c++20", "/c", "a.cpp"}, "/q/a.cpp",
                           "C:/p", true, {"C:/p", "/q"})
                .flags,
            (Strings{"-DA", "-I/q/inc", "-std=c++20"}));
}

TEST(Command, ExpandsResponseFiles) {
  TemporaryDirectory directory;
  directory.writeFile("dir/includes.rsp", "\xEF\xBB\xBF-I\"/p/a b/../c d\"\r\n@more.rsp\r\n");
  directory.writeFile("more.rsp", "-DMORE");
  for (std::string spelling : {"--options-file ", "-optf=", "@"})
    EXPECT_EQ(
        parseCommand("nvcc " + spelling + "dir/includes.rsp -DLAST", "/p/a.cu", directory.getRoot())
            .flags,
        (Strings{"-I/p/c d", "-DMORE", "-DLAST"}));
  directory.writeFile("loop.rsp", "@loop.rsp @loop.rsp");
  EXPECT_NE(getParseError("nvcc @loop.rsp", directory.getRoot()).find("includes itself"),
            std::string::npos);
  EXPECT_NE(getParseError("nvcc @gone.rsp", directory.getRoot()).find("gone.rsp"),
            std::string::npos);
  EXPECT_EQ(getParseError("nvcc -I", directory.getRoot()), "'-I' needs a value");
}

TEST(Command, SplitsNvccCommaSeparatedValues) {
  EXPECT_EQ(
      parseArguments({"nvcc", "-DA=1,B=2", R"(-DS="x,y")", R"(-DT=x\,y)", "--include-path", "a,/b",
                      "--pre-include=cstring", "-Xcompiler", "-DH,-fopenmp", "-Xcompiler", "-I",
                      "-Xcompiler", "/h", "-G", "--default-stream", "per-thread"},
                     "/p/a.cu", "/p")
          .flags,
      (Strings{"-DA=1", "-DB=2", R"(-DS="x,y")", "-DT=x,y", "-I/p/a", "-I/b", "-includecstring",
               "-DH", "-D_OPENMP=201511", "-I/h", "-D__CUDACC_DEBUG__",
               "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"}));
}

TEST(Command, ParsesArchitectureFlags) {
  auto parseArchitectures = [](const std::string &flags) {
    return parseExtraFlags(flags).architectures;
  };
  EXPECT_EQ(parseArchitectures("-arch=native --offload-arch=native"), Strings{"native"});
  EXPECT_EQ(parseArchitectures("-arch all-major"),
            (Strings{"sm_75", "sm_80", "sm_90", "sm_100", "sm_110", "sm_120"}));
  EXPECT_EQ(parseArchitectures("-arch=all").size(), 12U);
  EXPECT_EQ(parseArchitectures("--gpu-architecture=compute_80 -code=sm_86,sm_89"),
            Strings{"sm_80"});
  EXPECT_EQ(parseArchitectures("-arch=lto_90a -gencode 'code=\"sm_70\",arch=compute_70'"),
            (Strings{"sm_70", "sm_90", "sm_90a"}));
  EXPECT_EQ(parseArchitectures("-arch=sm_79"), Strings{"sm_75"});
  EXPECT_EQ(parseArchitectures("--offload-arch=gfx908,gfx942 --no-offload-arch=gfx908"),
            Strings{"gfx942"});
}

TEST(Command, RemovesPluginAndOutputFlags) {
  EXPECT_EQ(
      parseCommand("clang++ -o x -MF x.d -MJ x.json -fplugin=x.so -fpass-plugin=x.so -Xclang -load "
                   "-Xclang x.so -save-temps -B/bin --config=x.cfg -ivfsoverlay x.yaml -fmodules "
                   "-Wp,-MD,x.d,-DKEPT -Werror -Xclang -include-pch -Xclang x.pch -Xclang -include "
                   "-Xclang /p/pch.h -include -pch/x")
          .flags,
      (Strings{"-DKEPT", "-include/p/pch.h"}));
}

TEST(Command, FiltersExtraFlagsByLanguage) {
  std::string flags =
      "-std=c++14 -std=c99 -cl-std=CL2.0 -cl-fast-relaxed-math -fno-rtti -DF(a,b)=a";
  EXPECT_EQ(parseExtraFlags(flags).flags, (Strings{"-std=c++14", "-fno-rtti", "-DF(a,b)=a"}));
  EXPECT_EQ(parseExtraFlags("-std=c++14 -ansi", Language::C).flags, Strings{"-std=c89"});
  EXPECT_EQ(parseExtraFlags(flags, Language::OpenCL).flags,
            (Strings{"-cl-std=CL2.0", "-cl-fast-relaxed-math", "-DF(a,b)=a"}));
  EXPECT_EQ(parseExtraFlags("-Werror -DA -Werror all-warnings -O -DB").flags,
            (Strings{"-DA", "-Werror=cross-execution-space-call", "-O2", "-DB"}));
}

TEST(Command, ConvertsSdkIncludePathToSdkHint) {
  TemporaryDirectory directory;
  directory.writeFile("sdk/targets/x/include/crt/host_config.h", "");
  directory.writeFile("compat/include/cuda_runtime.h", "");
  Unit unit =
      parseCommand("nvcc -Isdk/targets/x/include -Isdk/targets/x/include/cccl -Icompat/include",
                   "/p/a.cu", directory.getRoot());
  EXPECT_EQ(unit.sdkHint, directory.getPath("sdk"));
  EXPECT_EQ(unit.flags, Strings{"-I" + directory.getPath("compat/include")});
}

// The unit must not depend on the spelling of relevant options or on irrelevant options between
// them. The values of the irrelevant options resemble flags, so a wrong arity fails the test.
TEST(Command, IgnoresOptionSpellingAndIrrelevantOptions) {
  const std::vector<std::vector<Strings>> options{
      {{"-DA=1"}, {"-D", "A=1"}, {"--define-macro=A=1"}, {"-Xcompiler", "-DA=1"}},
      {{"-DS=a b"}, {"-D", "S=a b"}},
      {{"-I/p/i"}, {"-I", "../i"}, {"--include-path", "/p/x/../i"}, {"-I=/p/i/"}},
      {{"-isystem", "/s"}, {"-isystem=/s"}, {"--system-include=/s"}},
      {{"-std=c++14"}, {"--std", "c++14"}, {"-std=c++11", "--std=c++14"}},
      {{"-arch=sm_86"}, {"-arch", "compute_86"}, {"-gencode", "arch=compute_86,code=[sm_86]"}},
      {{"-rdc=true"}, {"-dc"}, {"--relocatable-device-code", "true"}},
      {{"--extended-lambda"}, {"-expt-extended-lambda"}}};
  const std::vector<Strings> irrelevantOptions{{"-o", "-DBAD"},
                                               {"-MF", "-Ibad"},
                                               {"-Xptxas", "-O3"},
                                               {"-Xlinker", "-Ibad"},
                                               {"-ccbin", "-DBAD"},
                                               {"-MT", "-DBAD"},
                                               {"-Xcudafe", "-G"},
                                               {"--threads", "-DBAD"},
                                               {"-Xcompiler=-Wall"},
                                               {"-lineinfo"},
                                               {"-c"},
                                               {"-Wno-such-warning"},
                                               {"a.cu"},
                                               {"-Werror", "-dw"},
                                               {"-lcuda"},
                                               {"--not-an-option"}};
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    Strings canonicalArguments{"nvcc"};
    std::string line = "nvcc";
    auto appendArguments = [&](const Strings &arguments) {
      for (const std::string &argument : arguments)
        line += random() % 2 ? fmt::format(" '{}'", argument) : fmt::format("\t\"{}\"", argument);
    };
    for (const std::vector<Strings> &spellings : options) {
      while (random() % 2)
        appendArguments(irrelevantOptions[random() % irrelevantOptions.size()]);
      if (random() % 4) {
        llvm::append_range(canonicalArguments, spellings.front());
        appendArguments(spellings[random() % spellings.size()]);
      }
    }
    ASSERT_EQ(parseCommand(line), parseArguments(canonicalArguments, "/p/a.cu")) << line;
  }
}

} // namespace
} // namespace gpulint
