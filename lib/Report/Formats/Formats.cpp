#include "gpulint/Report/Formats/Formats.h"

#include "Formats/Renderers.h"

#include <llvm/Support/Process.h>

namespace gpulint {

llvm::ArrayRef<Format> getAllFormats() {
  static constexpr Format formats[] = {
      {"text", ".txt", renderText},     {"json", ".json", renderJson},
      {"sarif", ".sarif", renderSarif}, {"github", "", renderGitHub},
      {"gitlab", "", renderGitLab},     {"junit", ".xml", renderJUnit},
      {"html", ".html", renderHtml},
  };
  return formats;
}

const Format *findFormat(llvm::StringRef name) {
  const Format *match =
      llvm::find_if(getAllFormats(), [&](const Format &f) { return f.name == name; });
  return match == getAllFormats().end() ? nullptr : match;
}

bool shouldUseColor(const llvm::raw_ostream &out) {
  return out.has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

} // namespace gpulint
