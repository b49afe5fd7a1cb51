// Rewrites nvcc-only syntax so that Clang can parse it. All file offsets are preserved.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpulint {

struct SourceRewrite {
  enum class Kind : std::uint8_t {
    Launch,      ///< A `<<<` or `>>>` that contained whitespace.
    PragmaMacro, ///< A macro body that was a #pragma and is replaced by whitespace.
  };
  Kind kind = Kind::Launch;
  unsigned begin = 0;
  unsigned end = 0;
};

std::vector<SourceRewrite> rewriteNvccSyntax(std::string &text);

} // namespace gpulint
