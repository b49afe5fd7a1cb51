#include "Report/Filters/Nolint.h"

#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>

#include <random>

namespace gpulint {
namespace {

bool isSuppressed(std::string text, unsigned line = 1) {
  SourceText source(std::move(text));
  return NolintFile(source).trySuppress("host-call", line, 1);
}

TEST(Nolint, ParsesCheckListsLikeClangTidy) {
  for (const char *text :
       {"f(); // NOLINT", "f(); /* NOLINT */", "f(); // NOLINT: why", "f(); // NOLINT(*)",
        "f(); // NOLINT( std-call , host-call )", "f(); // NOLINT(*-call)",
        "f(); // NOLINT (std-call)", "f(); // NOLINT(std-call", "f(); // NOLINT(*,-host-call)"})
    EXPECT_TRUE(isSuppressed(text)) << text;
  for (const char *text : {"f(); // NOLINT()", "f(); // NOLINT(std-call)", "f(); // nolint",
                           "f(); // NOLINTED", "f(); // NOLINT(host)", "f(); // NOLINTNEXTLINE"})
    EXPECT_FALSE(isSuppressed(text)) << text;
}

TEST(Nolint, BlockSuppressesRangeBetweenBeginAndEnd) {
  SourceText source("a(); /* NOLINTBEGIN */ b(); /* NOLINTEND */ c();");
  NolintFile file(source);
  EXPECT_FALSE(file.trySuppress("host-call", 1, 1));
  EXPECT_TRUE(file.trySuppress("host-call", 1, 24));
  EXPECT_FALSE(file.trySuppress("host-call", 1, 45));
}

TEST(Nolint, ImproperlyNestedBlocksDoNotSuppress) {
  EXPECT_FALSE(isSuppressed("// NOLINTBEGIN(host-call)\n// NOLINTBEGIN(x)\nf();\n"
                            "// NOLINTEND(host-call)\n// NOLINTEND(x)\n",
                            3));
}

// Generates each file line by line, together with the expected suppression of each line.
TEST(Nolint, MatchesLineByLineReferenceModel) {
  struct CheckList {
    std::string text;
    bool suppresses;
  };
  const std::vector<CheckList> lists{
      {"", true},    {"(host-call)", true},  {"(x, host-*)", true}, {"(std-call)", false},
      {"()", false}, {"(-host-call)", false}};
  const std::vector<std::string> keywords{"NOLINT", "NOLINTNEXTLINE", "NOLINTBEGIN", "NOLINTEND",
                                          "NOLINTS \xE9"};
  const std::vector<std::string> lineEnds{"\n", "\r\n", "\r"};
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    constexpr unsigned lineCount = 14;
    std::string text = round % 2 ? "\xEF\xBB\xBF" : "";
    std::vector<bool> expected(lineCount + 2);
    std::vector<std::pair<unsigned, const CheckList *>> openBlocks;
    std::size_t unmatchedEndCount = 0;
    for (unsigned line = 1; line <= lineCount; ++line) {
      const std::string &keyword = keywords[random() % keywords.size()];
      const CheckList *list = &lists[random() % lists.size()];
      if (keyword == "NOLINTEND" && !openBlocks.empty() && random() % 4 != 0)
        list = openBlocks.back().second;
      text += "f(); // " + keyword + list->text + lineEnds[round % 3];
      auto markSuppressed = [&](unsigned first, unsigned last) {
        if (list->suppresses)
          std::fill(expected.begin() + first, expected.begin() + last + 1, true);
      };
      if (keyword == "NOLINT") {
        markSuppressed(line, line);
      } else if (keyword == "NOLINTNEXTLINE") {
        markSuppressed(line + 1, line + 1);
      } else if (keyword == "NOLINTBEGIN") {
        openBlocks.emplace_back(line, list);
      } else if (keyword == "NOLINTEND" && !openBlocks.empty() &&
                 openBlocks.back().second == list) {
        markSuppressed(openBlocks.back().first + 1, line);
        openBlocks.pop_back();
      } else if (keyword == "NOLINTEND") {
        ++unmatchedEndCount;
      }
    }
    SourceText source(text);
    NolintFile file(source);
    for (unsigned line = 1; line <= lineCount; ++line)
      ASSERT_EQ(file.trySuppress("host-call", line, 1), expected[line]) << line << " of\n" << text;
    std::size_t unmatchedCount =
        llvm::count_if(file.getComments(), [](auto &c) { return c.isUnmatched; });
    ASSERT_EQ(unmatchedCount, openBlocks.size() + unmatchedEndCount) << text;
  }
}

} // namespace
} // namespace gpulint
