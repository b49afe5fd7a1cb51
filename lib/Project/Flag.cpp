#include "gpulint/Project/Flag.h"

#include "gpulint/Support/Text.h"

#include <clang/Basic/OffloadArch.h>

namespace gpulint {

Flag::Flag(llvm::StringRef text) : value(text) {
  static constexpr std::pair<llvm::StringRef, Kind> prefixes[] = {
      {"-D", Kind::Define},
      {"-U", Kind::Undefine},
      {"-I", Kind::Include},
      {"-iquote", Kind::QuoteInclude},
      {"-isystem", Kind::SystemInclude},
      {"-idirafter", Kind::AfterInclude},
      {"-include", Kind::ForcedInclude},
      {"-imacros", Kind::ForcedMacros},
      {"-std=", Kind::Standard},
      {"-cl-std=", Kind::OpenCLStandard},
      {"-cl-", Kind::OpenCLOption},
      {"-Werror=", Kind::NvccOption},
      {"-arch=", Kind::NvccOption},
      {"-Xarch_host=", Kind::HostSide},
      {"-Xarch_device=", Kind::DeviceSide},
      {"--no-host-device-", Kind::NvccOption},
      {"--gcc-install-dir=", Kind::GccInstallation}};
  for (auto [prefix, prefixKind] : prefixes)
    if (value.consume_front(prefix)) {
      kind = prefixKind;
      return;
    }
}

bool Flag::isCxx98() const {
  return kind == Kind::Standard && (value.ends_with("++98") || value.ends_with("++03"));
}

llvm::StringRef Flag::getMacroName() const {
  return isMacro() ? value.take_while(isIdentifierCharacter) : "";
}

bool Flag::appliesTo(Language language) const {
  if (kind == Kind::OpenCLStandard || kind == Kind::OpenCLOption)
    return language == Language::OpenCL;
  if (language == Language::OpenCL)
    return isMacro() || isIncludeDirectory() || isForcedInclude();
  if (kind == Kind::Standard)
    return value.contains("++") == (language != Language::C);
  if (kind == Kind::Other && value.starts_with("-stdlib="))
    return language != Language::C;
  if (kind == Kind::Other && value == "-fgnu89-inline")
    return language == Language::C;
  return kind != Kind::Other || value != "-fgpu-allow-device-init" || language == Language::Hip;
}

bool isSupportedByClang(llvm::StringRef architecture) {
  return clang::StringToOffloadArch(architecture.split(':').first) != clang::OffloadArch::UNKNOWN;
}

bool isImpliedArchitecture(const Unit &unit, llvm::StringRef architecture) {
  return llvm::any_of(unit.flags, [&](llvm::StringRef flag) {
    return flag.consume_front("-arch=") && flag.drop_back() == architecture;
  });
}

llvm::StringRef getLastFlagValue(const std::vector<std::string> &flags, Flag::Kind kind) {
  for (const std::string &text : llvm::reverse(flags))
    if (const Flag flag(text); flag.kind == kind)
      return flag.value;
  return "";
}

} // namespace gpulint
