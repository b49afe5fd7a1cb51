// Tests the fix loop with a fake checker, since the real checks produce no invalid fixes. A unit
// reads its main file and the header "h". Each token that is a key of `replacements` is a finding,
// whose fix replaces it with the mapped value; an empty value means that there is no fix.
#include "TemporaryDirectory.h"

#include "gpulint/Fix/FixLoop.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

class FixLoopTest : public testing::Test {
protected:
  FixLoopTest() {
    directory.writeFile("h", "");
    policy.getVisibleFindings = [](const Results &results, SourceCache &) {
      std::vector<Finding> findings;
      for (const UnitResult *result : results)
        llvm::append_range(findings, llvm::make_pointee_range(result->findings));
      mergeFindings(findings);
      llvm::erase_if(findings, [](const Finding &finding) { return finding.cause == "hidden"; });
      return findings;
    };
    policy.getUneditableReason = [](llvm::StringRef) { return ""; };
    policy.findDependentUnits = [this](const std::vector<std::string> &) { return dependentUnits; };
  }

  void scanFile(const std::string &path, llvm::StringRef text, UnitOutcome &outcome) const {
    outcome.inputs.push_back({path, UnitInput::State::File, hashContents(text)});
    if (text.count('(') != text.count(')'))
      outcome.incompleteReasons.emplace_back("unbalanced");
    const SourceText source(text.str());
    llvm::SmallVector<llvm::StringRef> tokens;
    llvm::SplitString(text, tokens);
    for (const llvm::StringRef token : tokens) {
      const unsigned offset = token.data() - text.data();
      auto [line, column] = source.getLineAndColumn(offset);
      if (token == "invalid")
        outcome.incompleteReasons.push_back("invalid on line " + std::to_string(line));
      auto replacement = replacements.find(token.str());
      if (replacement == replacements.end())
        continue;
      const Location location{path, line, column};
      Finding finding{token.str(), Severity::Error, token.str(), location, token.str()};
      if (!replacement->second.empty())
        finding.fix = {.isSafe = token != "unsafe",
                       .edits = {{path, offset, unsigned(token.size()), replacement->second}}};
      if (token.starts_with("wrap"))
        finding.fix->edits.push_back({path, unsigned(text.size()), 0, " )"});
      if (token == "pair")
        finding.fix->edits.push_back({directory.getPath("h"), 0, 0, "paired "});
      outcome.findings.push_back(finding);
    }
  }

  UnitOutcome checkFakeUnit(const Unit &unit, const Overlay &overlay) {
    const std::string name = getRelativePath(unit.file, directory.getRoot());
    ++parseCounts[name];
    UnitOutcome outcome;
    std::string combinedText;
    for (const std::string &file : {name, std::string("h")}) {
      auto edited = overlay.find(directory.getPath(file));
      const std::string text = edited == overlay.end() ? directory.readFile(file) : edited->second;
      scanFile(directory.getPath(file), text, outcome);
      combinedText += text;
    }
    if (llvm::StringRef(combinedText).contains("crashA") &&
        llvm::StringRef(combinedText).contains("crashB"))
      return {.incompleteReasons = {"the worker crashed"}};
    return outcome;
  }

  /// Returns the text of each file after fixing, then the reason for each rejected fix.
  std::string runFixes(const std::vector<std::string> &texts) {
    ResultStore store([this](auto units, const Overlay &overlay, OutcomeSink sink) {
      for (auto [index, unit] : llvm::enumerate(units))
        sink(index, checkFakeUnit(*unit, overlay));
      return llvm::Error::success();
    });
    std::vector<const Unit *> units;
    std::vector<std::string> names;
    for (const std::string &text : texts) {
      names.push_back(std::to_string(units.size()));
      units.push_back(store.addUnit({directory.writeFile(names.back(), text)}));
    }
    const Results results = llvm::cantFail(store.check(units));
    beforeFixing();
    auto outcome = runFixLoop(store, results, policy);
    if (!outcome)
      return llvm::toString(outcome.takeError());
    names.emplace_back("h");
    Overlay overlay = outcome->revision.makeOverlay();
    std::string summary;
    for (const std::string &name : names)
      summary +=
          overlay.try_emplace(directory.getPath(name), directory.readFile(name)).first->second +
          "|";
    for (const Finding &finding : outcome->rejectedFindings)
      summary += llvm::StringRef(finding.advice).split(": ").second.str() + "|";
    return summary + (outcome->converged ? "" : "not converged");
  }

  TemporaryDirectory directory;
  FixPolicy policy;
  std::map<std::string, std::string> replacements{{"bad", "good"}, {"nofix", ""}};
  std::vector<Unit> dependentUnits;
  std::map<std::string, int> parseCounts;
  std::function<void()> beforeFixing = [] {};
};

TEST_F(FixLoopTest, RechecksOnlyEditedUnits) {
  EXPECT_EQ(runFixes({"bad x bad", "fine"}), "good x good|fine||");
  EXPECT_EQ(parseCounts, (std::map<std::string, int>{{"0", 2}, {"1", 1}}));
}

TEST_F(FixLoopTest, FixesSharedHeaderOnce) {
  directory.writeFile("h", "bad");
  EXPECT_EQ(runFixes({"a", "b"}), "a|b|good|");
}

TEST_F(FixLoopTest, AppliesFollowUpFixes) {
  replacements.insert({{"level1", "level2"}, {"level2", "x\nbad"}});
  EXPECT_EQ(runFixes({"level1"}), "x\ngood||");
}

TEST_F(FixLoopTest, MovedErrorIsNotRegression) {
  replacements["multiline"] = "one\ntwo\nthree";
  EXPECT_EQ(runFixes({"multiline nofix\nnofix"}), "one\ntwo\nthree nofix\nnofix||");
}

TEST_F(FixLoopTest, RejectsOnlyFixThatAddsError) {
  replacements["regress"] = "nofix";
  EXPECT_EQ(runFixes({"bad regress bad nofix", "bad"}),
            "good regress good nofix|good||it adds an error: nofix [nofix]|");
}

TEST_F(FixLoopTest, RejectsFixWhoseFollowUpAddsError) {
  replacements.insert({{"first", "second"}, {"second", "nofix"}});
  EXPECT_EQ(runFixes({"first bad"}), "first good||it adds an error: nofix [nofix]|");
}

TEST_F(FixLoopTest, RejectsFixThatAddsSuppressedError) {
  replacements.insert({{"regress", "hidden"}, {"hidden", "shown"}});
  EXPECT_EQ(runFixes({"hidden regress"}), "hidden regress||it adds an error: hidden [hidden]|");
}

TEST_F(FixLoopTest, RejectsAllEditsOfFixThatCausesParseError) {
  replacements["pair"] = "invalid";
  EXPECT_EQ(runFixes({"pair bad"}),
            "pair good||the code no longer parses with it (invalid on line 1)|");
}

TEST_F(FixLoopTest, AcceptsOneOfTwoIncompatibleFixes) {
  replacements.insert({{"makeA", "crashA"}, {"makeB", "crashB"}});
  EXPECT_EQ(runFixes({"makeA makeB"}),
            "crashA makeB||the code no longer parses with it (the worker crashed)|");
}

TEST_F(FixLoopTest, DefersFixWhoseEditWasDeduplicated) {
  replacements["wrap"] = "(";
  EXPECT_EQ(runFixes({"wrap wrap x"}), "( ( x ) )||");
}

TEST_F(FixLoopTest, RejectsFixThatDoesNotRemoveFinding) {
  replacements["recurring"] = "more recurring";
  EXPECT_EQ(runFixes({"recurring bad"}), "recurring good||it does not remove the finding|");
}

TEST_F(FixLoopTest, RejectsFixThatBreaksDependentUnit) {
  replacements["makeA"] = "crashA";
  directory.writeFile("h", "makeA bad");
  dependentUnits = {{directory.writeFile("other", "crashB bad")}};
  EXPECT_EQ(runFixes({"a"}),
            "a|makeA good|the code no longer parses with it (the worker crashed)|");
}

TEST_F(FixLoopTest, BisectsHeaderFixesWithSubsetOfIncluders) {
  replacements["regress"] = "nofix";
  directory.writeFile("h", "bad bad bad regress bad bad bad bad");
  runFixes({"a", "b", "c"});
  EXPECT_EQ(parseCounts["2"], 3);
}

TEST_F(FixLoopTest, AppliesUnsafeFixesOnlyWhenEnabled) {
  replacements["unsafe"] = "changed";
  EXPECT_EQ(runFixes({"unsafe"}), "unsafe||");
  policy.unsafeFixes = true;
  EXPECT_EQ(runFixes({"unsafe"}), "changed||");
}

TEST_F(FixLoopTest, SkipsIncompleteFilesUnlessAllowed) {
  replacements["multiline"] = "one\ntwo";
  EXPECT_EQ(runFixes({"multiline invalid"}),
            "multiline invalid||it edits a file that was not checked completely|");
  policy.allowIncomplete = true;
  EXPECT_EQ(runFixes({"multiline invalid"}), "one\ntwo invalid||");
}

TEST_F(FixLoopTest, AcceptsFixThatMakesFileComplete) {
  replacements["invalid"] = "clean";
  EXPECT_EQ(runFixes({"bad invalid"}), "good clean||");
}

TEST_F(FixLoopTest, RejectsWholeFixIfOneFileIsExcluded) {
  replacements["pair"] = "done";
  EXPECT_EQ(runFixes({"pair"}), "done|paired |");
  policy.getUneditableReason = [](llvm::StringRef path) {
    return path.ends_with("/h") ? "is excluded" : "";
  };
  EXPECT_EQ(runFixes({"pair bad"}), "pair good||it edits a file that is excluded|");
}

TEST_F(FixLoopTest, FailsIfFileChangedAfterCheck) {
  beforeFixing = [&] { directory.writeFile("0", "new bad"); };
  EXPECT_EQ(runFixes({"bad"}), directory.getPath("0") + " changed while gpulint was running");
}

TEST_F(FixLoopTest, RejectsFixWhenVerifierFails) {
  replacements["regress"] = "rejected";
  policy.verifyTrial = [&](const Revision &, const Revision &after) -> std::vector<Regression> {
    if (llvm::StringRef(after.files.at(directory.getPath("0")).getText()).contains("rejected"))
      return {{0, "hipcc failed"}};
    return {};
  };
  EXPECT_EQ(runFixes({"bad regress"}), "good regress||hipcc failed|");
}

} // namespace
} // namespace gpulint
