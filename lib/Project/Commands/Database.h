// The compile database: compile_commands.json or compile_flags.txt.
#pragma once

#include "gpulint/Project/Commands/Command.h"
#include "gpulint/Support/Paths.h"

#include <map>

namespace gpulint {

class Database {
public:
  struct Entry {
    std::string directory;
    std::string commandLine;            ///< "command", tokenized on demand.
    std::vector<std::string> arguments; ///< "arguments"
    bool isWindows = false;
  };
  /// The compile commands of one file, in database order.
  struct FileCommands {
    std::vector<Entry> entries;
    std::vector<Command> commands;
    std::string parseError; ///< The error message if a command failed to parse.
  };

  /// Loads the database at `location`, a file or a directory. If `location` is empty, searches the
  /// conventional build directories and returns an empty database if none is found. The paths of a
  /// database generated for another copy of the project are relocated.
  static llvm::Expected<Database> open(llvm::StringRef location, const ProjectScope &scope,
                                       std::vector<std::string> &warnings);

  /// Returns the path of the database file; empty if there is none.
  const std::string &getPath() const { return path_; }
  /// Returns the flags from compile_flags.txt, which apply to every file.
  const Command &getCommonFlags() const { return commonFlags_; }
  /// Returns the canonical paths of the listed files, sorted.
  std::vector<llvm::StringRef> getFiles() const;
  /// Returns the commands of `file`, parsing them on first use; null if it is not listed.
  const FileCommands *findCommands(const std::string &file);

  struct ProxyCommand {
    const Command *command = nullptr;
    bool isSimilarGpuFile = false; ///< It compiles GPU code of the same language or extension.
  };
  /// Returns the command of the listed file most similar to `file` by language and directory.
  /// `command` is null if there is no candidate.
  ProxyCommand findProxyCommand(llvm::StringRef file, Language language);
  bool hasCommandForLanguage(Language language);
  bool hasReadResponseFile(llvm::StringRef path) const {
    return parser_ && parser_->hasReadResponseFile(path);
  }

private:
  llvm::Error load(const std::string &path, const ProjectScope &scope,
                   std::vector<std::string> &warnings);

  std::string path_;
  Command commonFlags_;
  std::map<std::string, FileCommands> commandsByFile_;
  std::map<std::tuple<std::string, std::string, Language>, ProxyCommand> proxyCache_;
  std::map<Language, bool> hasLanguageCache_;
  std::unique_ptr<CommandParser> parser_;
};

} // namespace gpulint
