#include "TemporaryDirectory.h"

#include "Engine/ResultCache.h"

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;

class ResultCacheTest : public testing::Test {
protected:
  void storeEntry(std::vector<UnitInput> inputs, llvm::StringRef key = "key") {
    ResultCache(cacheDirectory.getRoot()).storeEntry(key, 0, "pay\nload", std::move(inputs), {});
  }
  bool isCacheHit() {
    auto entry = ResultCache(cacheDirectory.getRoot()).findEntry("key");
    return entry && entry->payload == "pay\nload";
  }
  UnitInput writeInputFile(const std::string &name, const std::string &text) {
    return {sourceDirectory.writeFile(name, text), UnitInput::State::File, hashContents(text)};
  }
  std::vector<std::string> listCacheFiles() {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator iterator(cacheDirectory.getRoot(), error), end; iterator != end;
         iterator.increment(error))
      names.push_back(getRelativePath(iterator->path(), cacheDirectory.getRoot()));
    return names;
  }

  TemporaryDirectory cacheDirectory;
  TemporaryDirectory sourceDirectory;
};

TEST_F(ResultCacheTest, ValidatesByContentHash) {
  storeEntry({writeInputFile("a b\n.h", "one")});
  EXPECT_TRUE(isCacheHit());
  sourceDirectory.writeFile("a b\n.h", "two");
  EXPECT_FALSE(isCacheHit());
  sourceDirectory.writeFile("a b\n.h", "one");
  EXPECT_TRUE(isCacheHit());
}

TEST_F(ResultCacheTest, InvalidatesWhenMissingFileIsCreated) {
  storeEntry({{sourceDirectory.getPath("new.h")}});
  EXPECT_TRUE(isCacheHit());
  sourceDirectory.writeFile("new.h", "");
  EXPECT_FALSE(isCacheHit());
}

TEST_F(ResultCacheTest, InvalidatesOnDirectoryChangeOnlyIfListed) {
  sourceDirectory.writeFile("a", "");
  sourceDirectory.writeFile("b", "");
  storeEntry({{sourceDirectory.getRoot(), UnitInput::State::Directory, hashContents("a\nb")}});
  EXPECT_TRUE(isCacheHit());
  sourceDirectory.writeFile("c", "");
  EXPECT_FALSE(isCacheHit());
  storeEntry({{sourceDirectory.getRoot(), UnitInput::State::Directory}});
  sourceDirectory.writeFile("d", "");
  EXPECT_TRUE(isCacheHit());
}

TEST_F(ResultCacheTest, InvalidatesWhenSymlinkTargetChanges) {
  const std::string link = sourceDirectory.getPath("link");
  ASSERT_FALSE(fs::create_link(sourceDirectory.writeFile("a", "same"), link));
  storeEntry({{link, UnitInput::State::File, hashContents("same")}});
  EXPECT_TRUE(isCacheHit());
  ASSERT_FALSE(fs::remove(link) || fs::create_link(sourceDirectory.writeFile("b", "same"), link));
  EXPECT_FALSE(isCacheHit());
}

TEST_F(ResultCacheTest, TreatsCorruptFileAsMissAndRewritesIt) {
  storeEntry({writeInputFile("a", "text")});
  ASSERT_EQ(listCacheFiles().size(), 2U);
  for (const std::string &name : listCacheFiles()) {
    const std::string original = cacheDirectory.readFile(name);
    for (std::size_t offset = 0; offset < original.size(); ++offset) {
      std::string flipped = original;
      flipped[offset] ^= 1;
      for (const std::string &corrupted : {flipped, original.substr(0, offset)}) {
        cacheDirectory.writeFile(name, corrupted);
        ASSERT_FALSE(isCacheHit());
      }
    }
    storeEntry({writeInputFile("a", "text")});
    EXPECT_TRUE(isCacheHit());
  }
}

TEST_F(ResultCacheTest, StoresSharedInputsOnce) {
  std::vector<UnitInput> inputs;
  for (int index = 0; index < 3000; ++index)
    inputs.push_back({"/absent/" + std::to_string(index)});
  storeEntry(inputs);
  const std::size_t initialFileCount = listCacheFiles().size();
  ASSERT_GT(initialFileCount, 10U);
  inputs.push_back({"/absent/15-own"});
  storeEntry(inputs, "other");
  EXPECT_LE(listCacheFiles().size(), initialFileCount + 3);
}

TEST_F(ResultCacheTest, KeyDependsOnUnitAndOptions) {
  ResultCache resultCache(cacheDirectory.getRoot());
  const CheckOptions defaultOptions{{.scope = {"/root"}}};
  auto computeKeyWith = [&](llvm::function_ref<void(CheckOptions &)> modifyOptions) {
    CheckOptions options = defaultOptions;
    modifyOptions(options);
    return resultCache.computeKey({}, options);
  };
  const std::vector<std::string> keys{
      resultCache.computeKey({}, defaultOptions),
      resultCache.computeKey({.flags = {"-DA", "-DB"}}, defaultOptions),
      resultCache.computeKey({.flags = {"-DA\", \"-DB"}}, defaultOptions),
      resultCache.computeKey({.toolchains = {Toolchain::Nvcc}}, defaultOptions),
      computeKeyWith([](CheckOptions &options) { options.checks = {"std-call"}; }),
      computeKeyWith([](CheckOptions &options) { options.annotationMacro = "HD"; }),
      computeKeyWith([](CheckOptions &options) { options.frontend.disabledOptimizations.set(); }),
      computeKeyWith(
          [](CheckOptions &options) { options.frontend.scope.explicitPaths = {"/other"}; })};
  EXPECT_EQ(std::set(keys.begin(), keys.end()).size(), keys.size());
}

} // namespace
} // namespace gpulint
