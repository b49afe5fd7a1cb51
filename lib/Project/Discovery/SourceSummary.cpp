#include "gpulint/Project/Discovery/SourceSummary.h"

#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Support/RawLexer.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

/// Returns true if `identifier`, followed by the text `rest`, is an OpenCL API name. The "cl"
/// prefix is not sufficient: SYCL has cl::sycl::cl_int, and LLVM has cl::opt.
bool isOpenCLName(llvm::StringRef identifier, llvm::StringRef rest) {
  if (!identifier.consume_front("cl"))
    return false;
  if (identifier.empty())
    return rest.consume_front("::") &&
           llvm::is_contained({"Buffer", "CommandQueue", "Context", "Device", "Event", "Kernel",
                               "Platform", "Program"},
                              rest.take_while(isIdentifierCharacter));
  for (llvm::StringRef verb : {"Build", "Compile", "Create", "Enqueue", "Finish", "Flush", "Get",
                               "Link", "Release", "Retain", "Set", "WaitFor"})
    if (identifier.starts_with(verb))
      return true;
  return llvm::is_contained({"_command_queue", "_context", "_device_id", "_event", "_kernel",
                             "_mem", "_platform_id", "_program"},
                            identifier);
}

bool isOpenCLHeader(llvm::StringRef spelling) {
  return spelling.starts_with_insensitive("CL/cl") || spelling.starts_with("CL/opencl") ||
         spelling.starts_with("OpenCL/") ||
         llvm::is_contained({"cl.h", "cl.hpp", "cl2.hpp", "opencl.h", "opencl.hpp"}, spelling);
}

class Scanner {
public:
  Scanner(llvm::StringRef text, llvm::ArrayRef<std::string> kernelMacros)
      : text_(text), kernelMacros_(kernelMacros) {}

  SourceSummary scan() && {
    RawLexer lexer(text_);
    llvm::SmallVector<RawToken> directive;
    for (std::optional<RawToken> token = lexer.lexToken(); token;) {
      if (!token->startsDirective()) {
        recordToken(*token);
        token = lexer.lexToken();
        continue;
      }
      directive.clear();
      while ((token = lexer.lexToken()) && !token->startsLine)
        directive.push_back(*token);
      if (!directive.empty())
        recordDirective(directive);
    }
    return std::move(summary_);
  }

private:
  bool isConditional() const { return conditionalDepth_ > (inIncludeGuard_ ? 1U : 0U); }

  void recordToken(const RawToken &token) {
    if (token.isIdentifier()) {
      if (llvm::is_contained(kernelMacros_, token.text))
        summary_.hasDeviceCode = true;
      else if (llvm::is_contained({'_', 'c', 'k', 'm', 'h'}, token.text.front()))
        recordIdentifier(token);
      previousIdentifier_ = token.text;
    } else if (token.kind == clang::tok::lessless) {
      // `<<<` is a kernel launch, except in `operator<<<T>`. A merge conflict marker is longer.
      const llvm::StringRef followingText = text_.substr(token.end());
      summary_.hasDeviceCode |=
          followingText.starts_with("<") && !followingText.starts_with("<<") &&
          !text_.take_front(token.begin).ends_with("<") && previousIdentifier_ != "operator";
    } else if (token.isStringLiteral() || token.kind == clang::tok::unknown) {
      summary_.usesOpenCL |=
          containsAny(token.text, {"kernel void", "__kernel ", "OPENCL EXTENSION"});
    }
  }

  void recordIdentifier(const RawToken &token) {
    const llvm::StringRef identifier = token.text;
    const llvm::StringRef followingText = text_.substr(token.end());
    if (identifier == "__global__" || identifier == "__device__" ||
        identifier == "hipLaunchKernelGGL") {
      // Host code often defines these as empty macros.
      if (previousIdentifier_ == "define" || previousIdentifier_ == "defined" ||
          previousIdentifier_ == "ifndef")
        return;
      summary_.hasDeviceCode = true;
      summary_.hasUnconditionalKernel |=
          identifier == "__global__" && !isConditional() && !token.inDirective;
    } else if (identifier == "__kernel" || identifier == "kernel") {
      llvm::StringRef nextIdentifier = followingText.ltrim().take_while(isIdentifierCharacter);
      if (nextIdentifier == "void" ||
          (identifier == "__kernel" && nextIdentifier == "__attribute__"))
        summary_.hasOpenCLKernel = summary_.usesOpenCL = true;
    } else if (identifier == "main") {
      summary_.definesMain |= previousIdentifier_ == "int";
    } else {
      summary_.callsCuda |=
          identifier.size() > 4 && identifier.starts_with("cuda") && llvm::isUpper(identifier[4]);
      summary_.callsHip |=
          identifier.size() > 3 && identifier.starts_with("hip") && llvm::isUpper(identifier[3]);
      summary_.usesOpenCL |= isOpenCLName(identifier, followingText);
    }
  }

  /// `tokens` are those after the '#'.
  void recordDirective(llvm::ArrayRef<RawToken> tokens) {
    auto getTextFrom = [&](std::size_t index) {
      return index < tokens.size() ? text_.slice(tokens[index].begin, tokens.back().end()) : "";
    };
    const llvm::StringRef name = tokens.front().text;
    const llvm::StringRef operand = getTextFrom(1);
    const llvm::StringRef macro = operand.take_while(isIdentifierCharacter);
    const llvm::StringRef guard = std::exchange(possibleGuard_, {});
    if (name.starts_with("if")) {
      if (conditionalDepth_++ == 0 && (name == "ifndef" || operand.starts_with("!")))
        possibleGuard_ = operand;
    } else if (name == "endif" && conditionalDepth_ > 0) {
      inIncludeGuard_ &= --conditionalDepth_ > 0;
    } else if (name == "define") {
      inIncludeGuard_ |= !macro.empty() && guard.contains(macro);
      const llvm::StringRef value = getTextFrom(2);
      if (value.contains("__global__"))
        summary_.kernelMacros.push_back(macro.str());
      if (std::optional<IncludeDirective> include = parseHeaderName(value);
          include && getSourceKind(include->spelling)) {
        include->isMacroValue = true;
        summary_.includes.push_back(std::move(*include));
      }
    } else if (llvm::is_contained({"include", "include_next", "import"}, name)) {
      std::optional<IncludeDirective> include = parseHeaderName(operand);
      summary_.hasComputedInclude |= !include;
      if (include) {
        summary_.usesOpenCL |= isOpenCLHeader(include->spelling);
        summary_.includes.push_back(std::move(*include));
        return;
      }
    }
    for (const RawToken &token : tokens)
      recordToken(token);
  }

  std::optional<IncludeDirective> parseHeaderName(llvm::StringRef text) const {
    bool isAngled = text.consume_front("<");
    if (!isAngled && !text.consume_front("\""))
      return std::nullopt;
    std::size_t end = text.find(isAngled ? '>' : '"');
    if (end == llvm::StringRef::npos || end == 0)
      return std::nullopt;
    return IncludeDirective{text.take_front(end).str(), isAngled, isConditional()};
  }

  llvm::StringRef text_;
  llvm::ArrayRef<std::string> kernelMacros_;
  llvm::StringRef previousIdentifier_;
  llvm::StringRef possibleGuard_;
  unsigned conditionalDepth_ = 0;
  bool inIncludeGuard_ = false;
  SourceSummary summary_;
};

} // namespace

SourceSummary scanSource(llvm::StringRef text, llvm::ArrayRef<std::string> kernelMacros) {
  if (!text.contains('\0'))
    return Scanner(text, kernelMacros).scan();
  // Removing the null bytes of UTF-16 text is sufficient to detect GPU code.
  std::string narrow = text.str();
  std::erase(narrow, '\0');
  return Scanner(narrow, kernelMacros).scan();
}

} // namespace gpulint
