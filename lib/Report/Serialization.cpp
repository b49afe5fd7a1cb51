#include "Serialization.h"

#include "gpulint/Support/Text.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace gpulint {

llvm::Error
readVersionedJSON(llvm::StringRef path, llvm::StringRef kind, int version,
                  llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)> read) {
  auto makeReadError = [&](llvm::StringRef reason) {
    return makeError("cannot read the {} '{}': {}", kind, path, reason);
  };
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return makeReadError(buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    return makeReadError("it is not JSON: " + llvm::toString(value.takeError()));
  const llvm::json::Object *object = value->getAsObject();
  std::optional<std::int64_t> actualVersion = object ? object->getInteger("version") : std::nullopt;
  if (!actualVersion)
    return makeReadError("it has no \"version\" number");
  if (*actualVersion != version)
    return makeReadError(
        fmt::format("unsupported version {}, expected {}", *actualVersion, version));
  llvm::json::Path::Root root;
  return read(*value, root) ? llvm::Error::success()
                            : makeReadError(llvm::toString(root.getError()));
}

std::string getAbsolutePath(llvm::StringRef path, llvm::StringRef root) {
  llvm::SmallString<256> absolute(path);
  llvm::sys::path::make_absolute(root, absolute);
  return absolute.str().str();
}

} // namespace gpulint
