#include "gpulint/Report/Formats/Formats.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>

namespace gpulint {
namespace {

using enum FileStatus::State;

/// A fake run on one file, in which every occurrence of "bad" is a finding.
struct FakeRun {
  explicit FakeRun(std::string text, const std::string &name = "a.cu", std::string root = "/p")
      : path(root + "/" + name) {
    sources.setContents(path, text);
    options = {.root = std::move(root), .checks = {{.name = "host-call"}, {.name = "std-call"}}};
    outcome = {.files = {{path, Checked}}, .toolchains = {Toolchain::Nvcc}};
    for (std::size_t offset = 0; (offset = text.find("bad", offset)) != std::string::npos;
         ++offset) {
      auto [line, column] = sources.getSource(path)->getLineAndColumn(offset);
      outcome.findings.push_back({.check = "host-call",
                                  .severity = Severity::Error,
                                  .message = "m",
                                  .location = {path, line, column, line, column + 3},
                                  .verdicts = {{Toolchain::Nvcc, Verdict::Rejects}}});
    }
  }
  Report buildReport() { return makeReport(outcome, options, sources); }
  std::string renderReport(llvm::StringRef format, bool color = false) {
    std::string text;
    llvm::raw_string_ostream out(text);
    out.enable_colors(color);
    findFormat(format)->render(buildReport(), sources, out);
    return text;
  }

  std::string path;
  SourceCache sources;
  ReportOptions options;
  RunOutcome outcome;
};

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(TextReport, ShowsVerdictsChainNotesAndFix) {
  FakeRun run("  return bad(x);\n");
  Finding &finding = run.outcome.findings[0];
  finding.verdicts = {
      {Toolchain::Nvcc, Verdict::Miscompiles}, {Toolchain::Hipcc, {}}, {Toolchain::Clang, {}}};
  finding.notes = {{Note::Kind::Chain, {"/p/k.cu", 8}, "", "scale"},
                   {Note::Kind::Chain, {"/p/a.cu", 1}, "", "relu<float>"},
                   {Note::Kind::Related, {"/p/a.cu", 1, 14}, "here"}};
  finding.fix = Fix{.isSafe = false, .description = "good(x)"};
  EXPECT_EQ(run.renderReport("text"), R"(a.cu:1:10: error: m [host-call]
    1 |   return bad(x);
      |          ^~~
  nvcc builds wrong code; hipcc and clang accept it
  via scale (k.cu:8) -> relu<float> (a.cu:1)
  a.cu:1:14: note: here
    1 |   return bad(x);
      |              ^
  unsafe fix: good(x)

)");
  EXPECT_CONTAINS(run.renderReport("text", true), "\x1b[31merror: ");
}

TEST(TextReport, AlignsCaretsAfterTabsWideCharactersAndInvalidBytes) {
  EXPECT_CONTAINS(FakeRun("\xEF\xBB\xBF漢\t\xE9\x1b bad\r\n").renderReport("text"),
                  "    1 | 漢      <E9><U+001B> bad\n"
                  "      |                      ^~~\n");
}

TEST(TextReport, TruncatesLongLinesAndCallChains) {
  FakeRun run(std::string(5000, 'x') + "bad" + std::string(5000, 'y'));
  for (unsigned step = 1; step <= 100; ++step)
    run.outcome.findings[0].notes.push_back({Note::Kind::Chain, {run.path, step}, "", "f"});
  std::string text = run.renderReport("text");
  EXPECT_CONTAINS(text, "| ..." + std::string(60, 'x') + "bad" + std::string(60, 'y') + "...\n");
  EXPECT_CONTAINS(text, "| " + std::string(63, ' ') + "^~~\n");
  EXPECT_CONTAINS(text, "f (a.cu:4) -> (92 more) -> f (a.cu:97)");
}

TEST(Formats, AllFormatsReportIncompleteFiles) {
  FakeRun run("");
  run.outcome.files = {{run.path, Incomplete, "no header in /p/inc or /x/p/inc"}};
  for (const Format &format : getAllFormats())
    EXPECT_CONTAINS(run.renderReport(format.name), "no header in inc or /x/p/inc")
        << format.name.str();
}

TEST(Formats, AnnotationsCountColumnsInCharacters) {
  EXPECT_CONTAINS(FakeRun("é漢 bad").renderReport("github"), "col=4,endColumn=7,");
}

std::vector<std::string> getCheckNames(const Report &report) {
  std::vector<std::string> checks;
  for (const Finding &finding : report.findings)
    checks.push_back(finding.check + ":" + finding.cause);
  return checks;
}

TEST(Suppression, AppliesNolintAtMacroNotesOnly) {
  for (Note::Kind kind : {Note::Kind::Macro, Note::Kind::Chain, Note::Kind::Related}) {
    FakeRun run("#define M f() // NOLINT\nbad");
    run.outcome.findings[0].notes = {{kind, {run.path, 1, 11}}};
    EXPECT_EQ(run.buildReport().nolintSuppressedCount, kind == Note::Kind::Macro ? 1U : 0U);
  }
}

TEST(Suppression, ReportsUnusedAndUnmatchedCommentsForKnownChecksOnly) {
  FakeRun run("bad // NOLINT(host-call,std-call,misc-x)\n// NOLINT\n// NOLINTBEGIN(misc-x)\n"
              "// NOLINT(std-call,unused-nolint)\n// NOLINTEND(host-call)\n");
  EXPECT_EQ(getCheckNames(run.buildReport()),
            (std::vector<std::string>{"unused-nolint:std-call", "unmatched-nolint:"}));
}

TEST(Suppression, ReportsUnusedCommentOnlyWithFullCoverage) {
  auto isReportedUnused = [](const char *name, auto modifyRun) {
    FakeRun run("// NOLINT(host-call)\n", name);
    run.options.isWholeProject = true;
    modifyRun(run);
    return !run.buildReport().findings.empty();
  };
  auto disableWholeProject = [](FakeRun &run) { run.options.isWholeProject = false; };
  EXPECT_TRUE(isReportedUnused("a.cuh", [](FakeRun &) {}));
  EXPECT_TRUE(isReportedUnused("a.cu", disableWholeProject));
  EXPECT_FALSE(isReportedUnused("a.cuh", disableWholeProject));
  EXPECT_FALSE(isReportedUnused(
      "a.cuh", [](FakeRun &r) { r.outcome.files.push_back({"/p/b", Incomplete}); }));
  EXPECT_FALSE(
      isReportedUnused("a.cu", [](FakeRun &run) { run.outcome.files[0].state = Incomplete; }));
  EXPECT_FALSE(isReportedUnused("a.cu", [](FakeRun &run) { run.options.shard.emplace(); }));
  EXPECT_FALSE(isReportedUnused("a.cu", [](FakeRun &run) {
    run.options.isEnabled = [](llvm::StringRef check, auto) { return check != "host-call"; };
  }));
}

class BaselineTest : public testing::Test {
protected:
  BaselineTest() {
    EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("baseline", "json", path));
    remover.setFile(path);
  }
  BaselineUpdate recordBaseline(FakeRun run) {
    return llvm::cantFail(updateBaseline(path, run.buildReport(), run.sources));
  }
  Report reportWithBaseline(FakeRun run) {
    run.options.baseline = llvm::cantFail(readBaseline(path));
    return run.buildReport();
  }

  llvm::SmallString<64> path;
  llvm::FileRemover remover;
};

TEST_F(BaselineTest, MatchesAfterMovesReformattingAndRootChange) {
  recordBaseline(FakeRun("#define M(x) bad(x)\nvoid f() { y = bad(1, \"a b\") + 2; }\n"));
  Report report = reportWithBaseline(
      FakeRun("// new\r\n#include <new>\r\nvoid f()\r\n{\r\n  z();\r\n"
              "  y = /* why; */\r\n    bad(1, \"a \"\r\n \"b\") // so\r\n + 2;\r\n"
              "}\r\n#define M(x) \\\r\n  bad(x)\r\nint w;",
              "a.cu", "/elsewhere"));
  EXPECT_EQ(report.baselineSuppressedCount, 2U);
  EXPECT_TRUE(report.findings.empty());
  EXPECT_TRUE(report.staleEntries.empty());
}

TEST_F(BaselineTest, CountsDuplicatesAndDistinguishesStatements) {
  recordBaseline(FakeRun("bad(1); bad(1);"));
  EXPECT_EQ(reportWithBaseline(FakeRun("bad(1); bad(1); bad(1);")).findings.size(), 1U);
  Report report = reportWithBaseline(FakeRun("bad(2); bad(1);"));
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].location.column, 1U);
  ASSERT_EQ(report.staleEntries.size(), 1U);
  EXPECT_EQ(report.staleEntries[0].count, 1U);
}

TEST_F(BaselineTest, RetainsEntriesForUncheckedFilesAndToolchains) {
  recordBaseline(FakeRun("bad(1);"));
  FakeRun otherToolchains("");
  otherToolchains.outcome.toolchains = {Toolchain::Hipcc};
  EXPECT_EQ(recordBaseline(std::move(otherToolchains)).keptCount, 1U);
  EXPECT_TRUE(reportWithBaseline(FakeRun("", "b.cu")).staleEntries.empty());
  EXPECT_EQ(recordBaseline(FakeRun("bad(2);", "b.cu")).keptCount, 1U);
  EXPECT_EQ(reportWithBaseline(FakeRun("bad(1);")).baselineSuppressedCount, 1U);
  EXPECT_EQ(recordBaseline(FakeRun("")).removedCount, 1U);
  EXPECT_EQ(reportWithBaseline(FakeRun("bad(1);")).baselineSuppressedCount, 0U);
}

// Existing baseline files contain these hashes.
TEST(Fingerprint, IsStableAcrossVersions) {
  EXPECT_EQ(FakeRun("x = bad(1);").buildReport().fingerprints.at(0), "acef81a25ac3b37e:1");
}

} // namespace
} // namespace gpulint
