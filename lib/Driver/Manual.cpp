#include "Manual.h"

#include "gpulint/Engine/UnitRunner.h"
#include "gpulint/Report/Report.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

std::string renderExample(llvm::StringRef title, llvm::StringRef code, const CheckInfo &check) {
  if (code.empty())
    return "";
  const std::string flags =
      check.exampleFlags.empty() ? "" : fmt::format(", with `{}`", check.exampleFlags);
  return fmt::format("\n{} (`{}`{}):\n\n```cpp\n{}\n```\n", title, check.exampleSuffix, flags,
                     code.trim('\n').rtrim());
}

std::string renderEntry(const CheckInfo &check) {
  std::string text = fmt::format("## {}\n\n{}\n", check.name, check.summary.trim());
  if (check.isOptIn)
    text += fmt::format("\nOff by default; enable it with `--checks {}`.\n", check.name);
  for (auto [label, paragraph] :
       {std::pair("", check.rationale), std::pair("**Toolchains.** ", check.toolchains),
        std::pair("**Fix.** ", check.fix)})
    if (!paragraph.empty())
      text += fmt::format("\n{}{}\n", label, paragraph.trim());
  return text + renderExample("Incorrect", check.badExample, check) +
         renderExample("Correct", check.goodExample, check);
}

std::string renderManual() {
  std::string text = "# Checks\n\n"
                     "`gpulint --explain CHECK` prints one entry. This page is the output of "
                     "`gpulint --explain all`.\n\n"
                     "| Check | Default | Finds |\n|---|---|---|\n";
  for (const CheckInfo &check : getKnownChecks())
    text += fmt::format("| [{0}](#{0}) | {1} | {2} |\n", check.name, check.isOptIn ? "off" : "on",
                        llvm::join(llvm::split(check.summary.trim(), '|'), "\\|"));
  for (const CheckInfo &check : getKnownChecks())
    text += "\n" + renderEntry(check);
  return text;
}

} // namespace

const std::vector<CheckInfo> &getKnownChecks() {
  static const std::vector<CheckInfo> checks = [] {
    std::vector<CheckInfo> sortedChecks = getAllChecks();
    llvm::append_range(sortedChecks, getNolintChecks());
    llvm::sort(sortedChecks,
               [](const CheckInfo &a, const CheckInfo &b) { return a.name < b.name; });
    return sortedChecks;
  }();
  return checks;
}

std::string listChecks() {
  std::size_t maxNameLength = 0;
  for (const CheckInfo &check : getKnownChecks())
    maxNameLength = std::max(maxNameLength, check.name.size());
  std::string text;
  for (const CheckInfo &check : getKnownChecks())
    text += fmt::format("{:{}}  {}{}\n", check.name, maxNameLength, check.summary,
                        check.isOptIn ? " (opt-in)" : "");
  return text;
}

llvm::Expected<std::string> explainCheck(llvm::StringRef name) {
  if (name == "all")
    return renderManual();
  auto closestMatch =
      llvm::min_element(getKnownChecks(), [&](const CheckInfo &a, const CheckInfo &b) {
        return name.edit_distance_insensitive(a.name) < name.edit_distance_insensitive(b.name);
      });
  if (!name.equals_insensitive(closestMatch->name))
    return makeError("unknown check '{}'; did you mean '{}'? See --list-checks", name,
                     closestMatch->name);
  return renderEntry(*closestMatch);
}

} // namespace gpulint
