#include "gpulint/OpenCL/Extraction/Kernels.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace gpulint {
namespace {

std::vector<std::string> getTokenSpellings(const std::string &text) {
  std::vector<std::string> spellings;
  for (const RawToken &token : lexRawTokens(text))
    spellings.push_back((token.startsDirective() ? "\n" : "") + removeLineSplices(token.text));
  return spellings;
}

class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string pickRandom(std::initializer_list<const char *> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string makeKernel() {
    std::string text = "__kernel void run(__global float *v) {\n";
    for (unsigned i = random_() % 8; i > 0; --i)
      text += pickRandom({"v[0] += 1.5e-3 * v[1];\n", "if (v[0] <= 2 && v[1] != 3)\tv[2]--;", "\n",
                          "\n#define TWICE(x) \\\n (x + x)\n", "/* } */", "// {\n", "v[3] = .5f;"});
    return text + "v[9] = 0.125; }\n";
  }

  /// Returns `text` as adjacent ordinary and raw string literals, split at random offsets.
  std::string quoteAsLiterals(llvm::StringRef text) {
    std::string hostSource;
    while (!text.empty()) {
      const llvm::StringRef chunk = text.take_front(1 + random_() % 24);
      text = text.drop_front(chunk.size());
      std::string escaped;
      llvm::raw_string_ostream(escaped).write_escaped(chunk);
      hostSource += random_() % 4 ? '"' + escaped + '"' : "R\"x(" + chunk.str() + ")x\"";
      hostSource += pickRandom({"", " ", "\n    ", "\r\n\t", " /* \" */ ", " \"\" ", " // '\n"});
    }
    return hostSource;
  }

private:
  std::mt19937 random_;
};

TEST(OpenCLKernels, SplitLiteralsPreserveTokensAndSupportEdits) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    Generator generator(seed);
    std::string kernel = generator.makeKernel();
    std::string hostSource =
        "char quote = '\"';\nconst char *source = " + generator.quoteAsLiterals(kernel) + ";\n";
    SCOPED_TRACE(hostSource);
    KernelSearchResult extracted = findKernels(hostSource, false);
    ASSERT_EQ(extracted.sources.size(), 1U);
    const std::string text = buildKernelText(hostSource, extracted.sources[0].segments);
    ASSERT_EQ(getTokenSpellings(text), getTokenSpellings(kernel));

    // An edit at a token's end in the parsed text must equal the same edit of the kernel source.
    const std::vector<RawToken> tokens = lexRawTokens(text);
    Edit edit{.offset = tokens[tokens.size() - 3].end(), .text = "f\n#if 1\n#endif\n"};
    kernel.insert(kernel.rfind(';'), edit.text);
    ASSERT_TRUE(escapeEdit(hostSource, extracted.sources[0].segments, edit));
    hostSource.insert(edit.offset, edit.text);
    extracted = findKernels(hostSource, false);
    ASSERT_EQ(extracted.sources.size(), 1U);
    ASSERT_EQ(getTokenSpellings(buildKernelText(hostSource, extracted.sources[0].segments)),
              getTokenSpellings(kernel));
  }
}

TEST(OpenCLKernels, SegmentsOfMalformedFilesAreOrderedAndInBounds) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    Generator generator(seed);
    std::string file;
    for (unsigned i = seed % 24; i > 0; --i)
      file += generator.pickRandom(
          {"\"",    "R\"(", ")\"",        "\\",
           "\\n",   "\n",   "\";",        "TEXT(",
           ")",     "{",    "}",          "kernel void k(",
           "%TYPE", "%IF(", "#if 0\n",    "#endif\n",
           ",",     " = ",  "#define A ", "#pragma OPENCL EXTENSION cl_x : enable",
           "#",     "/*"});
    SCOPED_TRACE(file);
    for (const KernelSource &source : findKernels(file, seed % 2).sources) {
      unsigned end = 0;
      for (const Segment &segment : source.segments) {
        ASSERT_LE(end, segment.begin);
        ASSERT_LE(segment.begin, end = segment.end);
      }
      ASSERT_LE(end, file.size());
      std::string text = buildKernelText(file, source.segments);
      rewritePlaceholders(text);
      ASSERT_EQ(text.size(), end);
    }
  }
}

TEST(OpenCLKernels, RejectsEditAcrossTwoLiterals) {
  const std::string hostSource = R"(auto s = "kernel void k() { int " "n; }";)";
  Edit edit{.offset = unsigned(hostSource.find("int")), .length = 9};
  EXPECT_FALSE(escapeEdit(hostSource, findKernels(hostSource, false).sources.at(0).segments, edit));
}

TEST(OpenCLKernels, SplitsBuildOptionsWithTheirValues) {
  EXPECT_EQ(llvm::join(splitBuildOptions(R"( -D A=1  -I"my dir" -g)"), "|"),
            R"(-D A=1|-I"my dir"|-g)");
}

} // namespace
} // namespace gpulint
