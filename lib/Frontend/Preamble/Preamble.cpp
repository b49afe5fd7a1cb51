#include "Preamble/Preamble.h"

#include "Invocation.h"
#include "Scan/ConditionalHashRecorder.h"
#include "SemaHooks/Instantiator.h"
#include "gpulint/Support/ReplaceFile.h"
#include "gpulint/Support/Text.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/JSON.h>

namespace gpulint {
namespace {

using llvm::StringRef;

class PreambleWriter : public clang::PCHGenerator {
public:
  using PCHGenerator::getWriter;
  using PCHGenerator::PCHGenerator;
};

class PreambleDeclCollector : public DeclCollector {
public:
  PreambleDeclCollector(const ParseInputs &inputs, DiagnosticCollector &diagnostics,
                        bool instantiateEagerly)
      : DeclCollector(inputs, diagnostics), diagnostics_(diagnostics),
        instantiateEagerly_(instantiateEagerly) {}

  void HandleTranslationUnit(clang::ASTContext &) override {
    dropLibraryWarnings();
    failedBeforeInstantiation = hasIncludeOrderViolation() || !diagnostics_.diagnostics.empty();
    if (instantiateEagerly_ && !failedBeforeInstantiation)
      Instantiator(makeParsedAST({})).instantiateStandardLibrary();
    dropLibraryWarnings();
    // Collect the identifiers now: the PCH writer later loads those of the lower layers.
    for (const auto &identifier : sema->getPreprocessor().getIdentifierTable())
      identifierHashes.push_back(hashContents(identifier.first()));
    llvm::sort(identifierHashes);
  }

  bool failedBeforeInstantiation = true;
  std::vector<std::uint64_t> identifierHashes;

private:
  void dropLibraryWarnings() {
    // A warning with no location in project code cannot become a finding.
    auto isInProjectCode = [&](const ParseDiagnostic &diagnostic) {
      return isProjectCode(diagnostic.location);
    };
    std::erase_if(diagnostics_.diagnostics, [&](const ParseDiagnostic &diagnostic) {
      return !diagnostic.isError && !isInProjectCode(diagnostic) &&
             llvm::none_of(diagnostic.notes, isInProjectCode);
    });
  }

  DiagnosticCollector &diagnostics_;
  bool instantiateEagerly_;
};

class BuildLayerAction : public clang::ASTFrontendAction {
public:
  BuildLayerAction(const ParseInputs &inputs, DiagnosticCollector &diagnostics,
                   bool instantiateEagerly)
      : inputs_(inputs), diagnostics_(diagnostics), instantiateEagerly_(instantiateEagerly) {}

  std::shared_ptr<clang::PCHBuffer> buffer = std::make_shared<clang::PCHBuffer>();
  Preamble::Layer layer;
  std::vector<std::uint64_t> identifierHashes;
  bool failedBeforeInstantiation = false;

private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    emulateToolchain(compiler.getPreprocessor(), inputs_.pass, inputs_.options.scope,
                     inputs_.files);
    hashRecorder_ = &ConditionalHashRecorder::attachTo(compiler.getPreprocessor());
    auto collector =
        std::make_unique<PreambleDeclCollector>(inputs_, diagnostics_, instantiateEagerly_);
    auto writer = std::make_unique<PreambleWriter>(
        compiler.getPreprocessor(), compiler.getModuleCache(), "preamble", "", buffer,
        compiler.getCodeGenOpts(), llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
    collector_ = collector.get();
    writer_ = writer.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::move(collector));
    consumers.push_back(std::move(writer));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    failedBeforeInstantiation = collector_->failedBeforeInstantiation;
    if (!buffer->IsComplete)
      return;
    identifierHashes = std::move(collector_->identifierHashes);
    for (const clang::Decl *decl : collector_->projectDecls)
      layer.projectDeclIds.push_back(writer_->getWriter().getDeclID(decl).getRawValue());
    const clang::SourceManager &sources = getCompilerInstance().getSourceManager();
    for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
      const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
      auto file = entry.isFile() ? entry.getFile().getContentCache().OrigEntry : std::nullopt;
      if (!file || file->getName() == inputs_.unit.file)
        continue;
      StringRef path = inputs_.files.getCanonicalPath(file->getName());
      auto start = clang::SourceLocation::getFromRawEncoding(entry.getOffset());
      layer.files.try_emplace(computeFileId(path, inputs_.files),
                              hashRecorder_->getHash(sources.getFileID(start), path));
    }
    layer.isReordered = inputs_.lastHoistedTime != 0;
  }

  const ParseInputs &inputs_;
  DiagnosticCollector &diagnostics_;
  bool instantiateEagerly_;
  PreambleDeclCollector *collector_ = nullptr;
  PreambleWriter *writer_ = nullptr;
  const ConditionalHashRecorder *hashRecorder_ = nullptr;
};

std::optional<Preamble::Layer> readIndex(const std::string &path) {
  auto text = llvm::MemoryBuffer::getFile(path + ".index");
  auto index =
      text ? llvm::expectedToOptional(llvm::json::parse((*text)->getBuffer())) : std::nullopt;
  if (!index)
    return std::nullopt;
  Preamble::Layer layer{path};
  std::vector<std::uint64_t> ids;
  std::vector<std::uint64_t> conditionalHashes;
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(*index, root);
  if (!fields || !fields.map("base", layer.baseFileName) || !fields.map("hash", layer.hash) ||
      !fields.map("declarations", layer.projectDeclIds) || !fields.map("files", ids) ||
      !fields.map("decisions", conditionalHashes) || !fields.map("overtaken", layer.isReordered))
    return std::nullopt;
  for (auto [id, conditionalHash] : llvm::zip(ids, conditionalHashes))
    layer.files.emplace_hint(layer.files.end(), id, conditionalHash);
  return layer;
}

} // namespace

std::uint64_t Preamble::computeLayerHash(const Layer &layer, StringRef header,
                                         StringRef identifierHashes) const {
  std::vector<std::uint64_t> parts{layers_.empty() ? 0 : layers_.back().hash, hashContents(header),
                                   hashContents(identifierHashes), layer.isReordered};
  llvm::append_range(parts, layer.projectDeclIds);
  for (auto [id, conditionalHash] : layer.files)
    llvm::append_values(parts, id, conditionalHash);
  return llvm::stable_hash_combine(parts);
}

bool Preamble::buildLayer(const ParseInputs &inputs, const std::string &text,
                          const std::string &path) const {
  Unit unit = inputs.unit;
  unit.file = fmt::format("/gpulint-preamble-{:x}.h", hashContents(path));
  CompilerPass pass = inputs.pass;
  pass.mainText = std::make_shared<std::string>(text);
  ParseInputs layerInputs{unit,
                          pass,
                          inputs.scan,
                          inputs.options,
                          inputs.files,
                          inputs.lastHoistedTime,
                          inputs.isReordered};
  // Eager instantiation fails if a type is completed later in the unit; then retry without it.
  for (bool instantiateEagerly : {true, false}) {
    DiagnosticCollector diagnostics;
    auto compiler = makeParsingCompiler(layerInputs, diagnostics);
    if (!compiler)
      return !llvm::errorToBool(compiler.takeError());
    (*compiler)->getLangOpts().CompilingPCH = true;
    if (!layers_.empty())
      attachTo(**compiler, inputs);
    BuildLayerAction action(layerInputs, diagnostics, instantiateEagerly);
    (*compiler)->ExecuteAction(action);
    if (action.failedBeforeInstantiation)
      return false;
    if (!action.buffer->IsComplete || !diagnostics.diagnostics.empty())
      continue;

    StringRef bytes(action.buffer->Data.data(), action.buffer->Data.size());
    StringRef identifierHashes(reinterpret_cast<const char *>(action.identifierHashes.data()),
                               action.identifierHashes.size() * sizeof(std::uint64_t));
    llvm::json::Value index = llvm::json::Object{
        {"base", layers_.empty() ? "" : llvm::sys::path::filename(layers_.back().path)},
        {"hash", computeLayerHash(action.layer, bytes, identifierHashes)},
        {"declarations", action.layer.projectDeclIds},
        {"files", llvm::json::Array(llvm::make_first_range(action.layer.files))},
        {"decisions", llvm::json::Array(llvm::make_second_range(action.layer.files))},
        {"overtaken", action.layer.isReordered}};
    // Write errors, e.g. from a full disk, only affect performance.
    llvm::consumeError(replaceFile(path, bytes));
    llvm::consumeError(replaceFile(path + ".names", identifierHashes));
    llvm::consumeError(replaceFile(path + ".index", llvm::formatv("{0}", index).str()));
    return true;
  }
  return false;
}

std::optional<Preamble> Preamble::open(const std::string &path) {
  std::vector<std::string> layerPaths{path};
  while (std::optional<Layer> layer = readIndex(layerPaths.back())) {
    if (layer->baseFileName.empty() || layerPaths.size() > 2 * maxLayers)
      break;
    layerPaths.push_back(
        fmt::format("{}/{}", llvm::sys::path::parent_path(path), layer->baseFileName));
  }
  std::optional<Preamble> preamble = Preamble();
  for (const std::string &layerPath : llvm::reverse(layerPaths))
    preamble = preamble ? preamble->openLayer(layerPath) : std::nullopt;
  return preamble;
}

std::optional<Preamble> Preamble::openLayer(const std::string &path) const {
  std::optional<Layer> layer = readIndex(path);
  auto header = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  auto identifierHashes = llvm::MemoryBuffer::getFile(path + ".names", false, false);
  if (!layer || !header || !identifierHashes ||
      layer->hash !=
          computeLayerHash(*layer, (*header)->getBuffer(), (*identifierHashes)->getBuffer()))
    return std::nullopt;
  layer->identifierHashes = std::move(*identifierHashes);
  Preamble extended = *this;
  extended.layers_.push_back(std::move(*layer));
  return extended;
}

ConditionalHashMap Preamble::readLayerFiles(const std::string &path) {
  return readIndex(path).value_or(Layer()).files;
}

bool Preamble::containsIdentifier(StringRef name) const {
  StringRef bytes = layers_.back().identifierHashes->getBuffer();
  return std::ranges::binary_search(
      llvm::ArrayRef(reinterpret_cast<const std::uint64_t *>(bytes.data()),
                     bytes.size() / sizeof(std::uint64_t)),
      hashContents(name));
}

void Preamble::attachTo(clang::CompilerInstance &compiler, const ParseInputs &inputs) const {
  clang::PreprocessorOptions &options = compiler.getPreprocessorOpts();
  options.ImplicitPCHInclude = layers_.back().path;
  // Validation is redundant: the file name hashes the flags and the contents of every header.
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  options.Includes.clear();
  options.Macros.clear();
  for (const std::string &macro : inputs.deferredMacros)
    options.addMacroDef(macro);
}

std::vector<clang::Decl *> Preamble::loadProjectDecls(clang::CompilerInstance &compiler) const {
  clang::ASTReader &reader = *compiler.getASTReader();
  std::vector<clang::Decl *> decls;
  for (const Layer &layer : layers_) {
    clang::serialization::ModuleFile &file =
        *reader.getModuleManager().lookupByFileName(layer.path);
    for (std::uint64_t id : layer.projectDeclIds)
      decls.push_back(reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, id)));
  }
  return decls;
}

} // namespace gpulint
