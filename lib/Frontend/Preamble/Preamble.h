// Storage for precompiled headers that are shared between units and runs. A preamble is a stack of
// layers, each of which contains only what it adds to the layers below.
#pragma once

#include "ASTConsumers.h"

namespace gpulint {

class Preamble {
public:
  /// Limits the depth, because each layer adds to the cost of every name lookup.
  static constexpr std::size_t maxLayers = 12;

  /// Opens the preamble whose top layer is `path`; nullopt if any layer is missing or corrupt.
  static std::optional<Preamble> open(const std::string &path);
  /// Returns this preamble extended by the layer `path`; nullopt if the layer is missing, corrupt
  /// or built on another preamble.
  std::optional<Preamble> openLayer(const std::string &path) const;
  /// Precompiles `text` as a layer on this preamble and stores it at `path`. Returns false if it
  /// triggers a diagnostic, because diagnostics are not stored.
  bool buildLayer(const ParseInputs &inputs, const std::string &text,
                  const std::string &path) const;
  /// Returns the files in the layer `path` without validating it, which is faster than opening it.
  static ConditionalHashMap readLayerFiles(const std::string &path);

  std::size_t getLayerCount() const { return layers_.size(); }
  bool isReordered() const {
    return llvm::any_of(layers_, [](const Layer &layer) { return layer.isReordered; });
  }
  // The next three accessors describe the top layer.
  const std::string &getPath() const { return layers_.back().path; }
  const ConditionalHashMap &getFiles() const { return layers_.back().files; }
  /// Returns true if the layer's text contains the identifier `name`.
  bool containsIdentifier(llvm::StringRef name) const;

  void attachTo(clang::CompilerInstance &compiler, const ParseInputs &inputs) const;
  /// Returns the preamble's top-level project declarations. `compiler` must have loaded it.
  std::vector<clang::Decl *> loadProjectDecls(clang::CompilerInstance &compiler) const;

  /// Stored in three files: the precompiled header in `path`, the sorted hashes of its identifiers
  /// in `path`.names, and the other members in `path`.index.
  struct Layer {
    std::string path;
    std::string baseFileName; ///< The file name of the layer below.
    std::uint64_t hash = 0;   ///< Covers the stored data of this layer and the layers below.
    std::vector<std::uint64_t> projectDeclIds;
    ConditionalHashMap files;
    bool isReordered = false; ///< Its text was parsed after headers that follow it in the source.
    std::shared_ptr<llvm::MemoryBuffer> identifierHashes;
  };

private:
  std::uint64_t computeLayerHash(const Layer &layer, llvm::StringRef header,
                                 llvm::StringRef identifierHashes) const;

  std::vector<Layer> layers_;
};

} // namespace gpulint
