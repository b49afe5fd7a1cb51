#include "TemporaryDirectory.h"

#include "gpulint/Fix/Export.h"
#include "gpulint/Fix/WriteFiles.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/Program.h>

#include <random>
#include <sys/stat.h>

namespace gpulint {
namespace {

class RandomGenerator {
public:
  unsigned nextIndex(std::size_t limit) { return engine_() % limit; }

  std::string makeText(unsigned maxPieces, const char *lineEnd = "\n") {
    std::string result;
    for (unsigned count = nextIndex(maxPieces + 1); count > 0; --count)
      result += nextIndex(3) == 0 ? lineEnd : std::string(1, "abc\xE9"[nextIndex(4)]);
    return result;
  }

  Edit makeEdit(const std::string &file, std::size_t size) {
    const unsigned offset = nextIndex(size + 1);
    return {file, offset, std::min<unsigned>(nextIndex(4), size - offset), makeText(3)};
  }

  std::vector<Edit> makeEdits(const std::string &file, std::size_t size) {
    EditSet set;
    for (unsigned count = 1 + nextIndex(5); count > 0; --count)
      set.tryAdd(makeEdit(file, size));
    return set.groupByFile()[file];
  }

private:
  std::mt19937 engine_{20240};
};

/// The reference definition of a conflict: a shared byte, an insertion inside a replacement, or two
/// insertions at the same offset, unless exactly one of them inserts whole lines.
bool hasConflict(const Edit &a, const Edit &b) {
  if (a == b || a.file != b.file)
    return false;
  if (a.length == 0 && b.length == 0)
    return a.offset == b.offset && a.text.ends_with('\n') == b.text.ends_with('\n');
  return a.offset < b.offset + b.length && b.offset < a.offset + a.length;
}

TEST(EditSet, AcceptsExactlyNonConflictingFixes) {
  RandomGenerator generator;
  for (int trial = 0; trial < 2000; ++trial) {
    EditSet set;
    std::set<Edit> expected;
    for (int fix = 0; fix < 8; ++fix) {
      std::vector<Edit> edits;
      for (unsigned count = 1 + generator.nextIndex(3); count > 0; --count)
        edits.push_back(generator.makeEdit(generator.nextIndex(2) ? "a" : "b", 20));
      if (!expected.empty() && generator.nextIndex(3) == 0)
        edits.push_back(*expected.begin());
      std::set<Edit> combinedEdits = expected;
      combinedEdits.insert(edits.begin(), edits.end());
      const bool isConflictFree = llvm::none_of(combinedEdits, [&](const Edit &a) {
        return llvm::any_of(combinedEdits, [&](const Edit &b) { return hasConflict(a, b); });
      });
      ASSERT_EQ(set.tryAdd(edits), isConflictFree);
      if (isConflictFree)
        expected = combinedEdits;
    }
    std::set<Edit> actual;
    for (const auto &[file, edits] : set.groupByFile())
      actual.insert(edits.begin(), edits.end());
    ASSERT_EQ(actual, expected);
  }
}

TEST(Edits, InsertionsUseLineEndingOfEditedLine) {
  auto insertText = [](llvm::StringRef contents, unsigned offset, const char *text) {
    return applyEdits(contents, Edit{"f", offset, 0, text});
  };
  EXPECT_EQ(insertText("a\r\nb\n", 0, "x\n"), "x\r\na\r\nb\n");
  EXPECT_EQ(insertText("a\r\nb\n", 3, "x\n"), "a\r\nx\nb\n");
  EXPECT_EQ(insertText("a\r\nb", 4, "\nx"), "a\r\nb\r\nx");
  EXPECT_EQ(insertText("a\rb\r", 2, "x\n"), "a\rx\rb\r");
  EXPECT_EQ(insertText("a\rb\r", 2, "\n\nx"), "a\r\r\rxb\r");
  EXPECT_EQ(insertText("a\r\n", 0, "copied\r\n"), "copied\r\na\r\n");
  EXPECT_EQ(insertText("", 0, "x\n"), "x\n");
}

TEST(EditedFile, ComposesSuccessiveEdits) {
  RandomGenerator generator;
  for (int trial = 0; trial < 3000; ++trial) {
    EditedFile file("f", generator.makeText(40));
    std::string expected = file.getOriginalText();
    for (int round = 0; round < 4; ++round) {
      const std::vector<Edit> edits = generator.makeEdits("f", expected.size());
      for (const Edit &edit : llvm::reverse(edits))
        expected.replace(edit.offset, edit.length, edit.text);
      file.addEdits(edits);
      ASSERT_EQ(file.getText(), expected);
      ASSERT_TRUE(EditSet().tryAdd(file.getEdits()));
      for (std::size_t offset = 0; offset < expected.size(); ++offset)
        if (const std::size_t originalOffset = file.getOriginalOffset(offset);
            !file.findEditAt(originalOffset)) {
          ASSERT_EQ(file.getOriginalText()[originalOffset], expected[offset]);
        }
    }
  }
}

TEST(Export, PatchAppliesWithGit) {
  const TemporaryDirectory directory;
  RandomGenerator generator;
  EditedFiles files;
  const std::array names{"plain", "a space", "qu\"ote\\", "tab\t", "new\nline", "caf\xE9", "d/sub"};
  for (unsigned index = 0; index < 350; ++index) {
    const std::string name = fmt::format("{}{}.h", names[index % names.size()], index);
    const std::string text =
        generator.makeText(index % 5 == 0 ? 2 : 150, index % 2 ? "\r\n" : "\n");
    EditedFile file(directory.writeFile(name, text), text);
    for (int round = 0; round < 2; ++round)
      file.addEdits(generator.makeEdits(file.getPath(), file.getText().size()));
    files.emplace(file.getPath(), file);
  }
  const std::string patch = directory.writeFile("patch", exportPatch(files, directory.getRoot()));
  const auto git = llvm::sys::findProgramByName("git");
  ASSERT_TRUE(git);
  ASSERT_EQ(llvm::sys::ExecuteAndWait(
                *git, {"git", "-C", directory.getRoot(), "apply", "--whitespace=nowarn", patch}),
            0);
  for (const auto &[path, file] : files)
    ASSERT_EQ(directory.readFile(getRelativePath(path, directory.getRoot())), file.getText())
        << path;
}

TEST(Export, RejectsNonUtf8ReplacementText) {
  EditedFile file("/f", "x");
  file.addEdits(Edit{"/f", 0, 1, "/* caf\xE9 */"});
  auto yaml = exportReplacements({{"/f", file}}, AppliedFix{.editLocations = {{"/f", 0}}});
  EXPECT_NE(llvm::toString(yaml.takeError()).find("not UTF-8"), std::string::npos);
}

class WriteFilesTest : public testing::Test {
protected:
  WriteFilesTest() {
    for (const char *name : {"a", "b"}) {
      EditedFile file(directory.writeFile(name, "old"), "old");
      file.addEdits(Edit{file.getPath(), 0, 3, "new"});
      files.emplace(file.getPath(), file);
    }
  }

  int countEntries() const {
    std::error_code error;
    int count = 0;
    for (llvm::sys::fs::directory_iterator iterator(directory.getRoot(), error), end;
         iterator != end; iterator.increment(error))
      ++count;
    return count;
  }

  TemporaryDirectory directory;
  EditedFiles files;
};

TEST_F(WriteFilesTest, KeepsModeAndOwner) {
  const std::string path = directory.getPath("a");
  const uid_t owner = geteuid() == 0 ? 1234 : geteuid();
  ASSERT_EQ(chown(path.c_str(), owner, -1), 0);
  ASSERT_EQ(chmod(path.c_str(), 0751), 0);
  EXPECT_EQ(llvm::toString(writeFiles(files)), "");
  EXPECT_EQ(directory.readFile("a") + directory.readFile("b"), "newnew");
  struct stat status{};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_mode & ALLPERMS, 0751U);
  EXPECT_EQ(status.st_uid, owner);
  EXPECT_EQ(countEntries(), 2);
}

TEST_F(WriteFilesTest, WritesNothingIfOneFileHasChanged) {
  directory.writeFile("b", "own");
  EXPECT_EQ(llvm::toString(writeFiles(files)),
            directory.getPath("b") + " changed while gpulint was running");
  EXPECT_EQ(directory.readFile("a") + directory.readFile("b"), "oldown");
  EXPECT_EQ(countEntries(), 2);
}

} // namespace
} // namespace gpulint
