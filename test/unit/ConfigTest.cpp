#include "gpulint/Project/Config/Config.h"

#include "TemporaryDirectory.h"

namespace gpulint {
namespace {

using Names = std::set<std::string>;

const CheckInfo testChecks[] = {{.name = "host-call"},
                                {.name = "std-call"},
                                {.name = "latent-host-call", .isOptIn = true},
                                {.name = "cl-event-leak"}};

Config parseConfig(llvm::StringRef text, const ConfigOptions &options = {}) {
  return llvm::cantFail(Config::parse(text, "/p/.gpulint.yaml", options, testChecks));
}

std::string getParseError(llvm::StringRef text, const ConfigOptions &options = {}) {
  return llvm::toString(Config::parse(text, "/p/c.yaml", options, testChecks).takeError());
}

constexpr llvm::StringLiteral fullConfig = R"(version: 1
database: out/gpu
checks: [latent-host-call, -cl-*]
severity: {"*-call": warning}
targets: nvcc, hipcc
exclude: [third_party, "!third_party/ours"]
flags: -DA "-DB=x y"
annotation-macro: MY_HD
overrides:
  - paths: [tests/]
    checks: -std-call
    severity:
      host-call: error
    targets: [clang]
    flags: [-I inc, "-DC=1 + 1"]
)";

TEST(Config, CheckGlobsExtendDefaults) {
  auto getEnabledChecks = [](const std::string &globs) {
    return parseConfig("", {.checks = {globs}}).getEnabledChecks();
  };
  EXPECT_EQ(getEnabledChecks(""), (Names{"cl-event-leak", "host-call", "std-call"}));
  EXPECT_EQ(getEnabledChecks("latent-*").size(), 4U);
  EXPECT_EQ(getEnabledChecks("*").size(), 4U);
  EXPECT_EQ(getEnabledChecks("-*-call"), Names{"cl-event-leak"});
  EXPECT_EQ(getEnabledChecks("-*, std-call"), Names{"std-call"});
}

TEST(Config, OverridesApplyByPath) {
  Config config = parseConfig(fullConfig);
  EXPECT_TRUE(config.isEnabled("std-call", "/p/src/a.cu"));
  EXPECT_FALSE(config.isEnabled("std-call", "/p/src/tests/a.cu"));
  EXPECT_EQ(config.getSeverity("host-call", "/p/a.cu"), Severity::Warning);
  EXPECT_EQ(config.getSeverity("host-call", "/p/tests/a.cu"), Severity::Error);
  EXPECT_EQ(config.getSeverity("cl-event-leak", "/p/a.c"), std::nullopt);
  EXPECT_EQ(config.getDatabasePath(), "/p/out/gpu");
  PathSettings settings = config.getSettings("/p/tests/a.cu");
  EXPECT_EQ(settings.toolchains, ToolchainSet{Toolchain::Clang});
  EXPECT_EQ(settings.flags, (std::vector<std::string>{"-DA", "-DB=x y", "-I", "inc", "-DC=1 + 1"}));
  EXPECT_EQ(settings.annotationMacro, "MY_HD");
}

TEST(Config, CommandLineOverridesConfigFile) {
  Config config = parseConfig(fullConfig, {.checks = {"std-call"}, .targets = {"all"}});
  EXPECT_TRUE(config.isEnabled("std-call", "/p/tests/a.cu"));
  EXPECT_EQ(config.getSettings("/p/tests/a.cu").toolchains, ToolchainSet::getAll());
}

TEST(Config, MatchesExcludePatterns) {
  auto isExcluded = [](const std::string &patterns, llvm::StringRef path) {
    return parseConfig("exclude: [" + patterns + "]").isExcluded(path);
  };
  EXPECT_TRUE(isExcluded("vendor", "/p/a/vendor/x.cu"));
  EXPECT_FALSE(isExcluded("vendor", "/p/a/vendored/x.cu"));
  EXPECT_FALSE(isExcluded("p", "/p/x.cu"));
  EXPECT_FALSE(isExcluded("/vendor, ./vendor", "/p/a/vendor/x.cu"));
  EXPECT_TRUE(isExcluded("/vendor", "/p/vendor/x.cu"));
  EXPECT_TRUE(isExcluded("/p/vendor", "/p/vendor/x.cu"));
  EXPECT_TRUE(isExcluded("'*.gen.{cu,h}'", "/p/a/x.gen.h"));
  EXPECT_FALSE(isExcluded("src/*.cu", "/p/src/a/x.cu"));
  EXPECT_TRUE(isExcluded("src/**/*.cu", "/p/src/x.cu"));
  EXPECT_TRUE(isExcluded("src\\old", "/p/src/old/x.cu"));
  EXPECT_FALSE(isExcluded("vendor, '!vendor/ours'", "/p/vendor/ours/x.cu"));
}

TEST(Config, ReportsErrorsWithLocation) {
  EXPECT_EQ(getParseError("\nexcludes: [a]"),
            "/p/c.yaml:2:1: unknown key 'excludes'; did you mean 'exclude'?");
  EXPECT_EQ(getParseError("checks: [-hots-call]"),
            "/p/c.yaml:1:10: unknown check 'hots-call'; did you mean 'host-call'?");
  EXPECT_EQ(getParseError("", {.targets = {"nvc"}}), "unknown target 'nvc'; did you mean 'nvcc'?");
  for (auto [text, expectedSubstring] : {std::pair{"checks:\n  - *\n", "quotes"},
                                         {"checks: *-call", "quotes"},
                                         {"exclude:\n  - !a\n", "quotes"},
                                         {"checks: [a", "c.yaml:1:"},
                                         {"checks: x-*", "unknown check"},
                                         {"flags: -DA\nflags: -DB", "twice"},
                                         {"severity: {host-call: fatal}", "error, warning"},
                                         {"severity: error", "key: value"},
                                         {"overrides:\n  - checks: -*", "needs 'paths'"},
                                         {"overrides:\n  - path: a", "did you mean 'paths'"},
                                         {"annotation-macro: A B", "not an identifier"},
                                         {"exclude: ['a[']", "not a path pattern"},
                                         {"version: 2", "newer gpulint"}})
    EXPECT_NE(getParseError(text).find(expectedSubstring), std::string::npos)
        << text << "\n"
        << getParseError(text);
}

TEST(Config, DumpRoundTrips) {
  Config config = parseConfig(fullConfig, {.checks = {"-host-call"}, .exclude = {"gen"}});
  Config reparsed = parseConfig(config.toYAML());
  EXPECT_EQ(reparsed.toYAML(), config.toYAML());
  EXPECT_FALSE(reparsed.isEnabled("host-call", "/p/a.cu"));
  EXPECT_FALSE(reparsed.isEnabled("std-call", "/p/tests/a.cu"));
  EXPECT_TRUE(reparsed.isExcluded(canonicalizePath("a/gen/x.cu")));
  EXPECT_EQ(reparsed.getSettings("/p/tests/a.cu").flags, config.getSettings("/p/tests/a.cu").flags);
}

TEST(Config, LoadsFromParentDirectoryAndDetectsEncoding) {
  TemporaryDirectory directory;
  ProjectScope scope{directory.getRoot(), {directory.writeFile("src/deep/a.cu", "")}};
  using namespace std::string_literals;
  for (const std::string &text :
       {"\xEF\xBB\xBF---\r\n# caf\xE9\r\nflags: a\r\n"s, "\xFF\xFE"
                                                         "f\0l\0a\0g\0s\0:\0 \0a\0"s}) {
    directory.writeFile(".gpulint.yaml", text);
    Config config = llvm::cantFail(Config::load(scope, {}, testChecks));
    EXPECT_EQ(config.getBaseDirectory(), directory.getRoot());
    EXPECT_EQ(config.getSettings(scope.explicitPaths[0]).flags, std::vector<std::string>{"a"});
  }
  EXPECT_EQ(llvm::cantFail(Config::load(scope, {.ignoreFile = true}, testChecks)).getFilePath(),
            "");
}

} // namespace
} // namespace gpulint
