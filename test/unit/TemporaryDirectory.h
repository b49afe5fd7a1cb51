#pragma once

#include "gpulint/Support/Paths.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fstream>
#include <iterator>

namespace gpulint {

/// A temporary directory for one test. The destructor removes it.
class TemporaryDirectory {
public:
  TemporaryDirectory() {
    llvm::SmallString<128> createdPath;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("gpulint-test", createdPath));
    root_ = canonicalizePath(createdPath);
  }
  ~TemporaryDirectory() { std::ignore = llvm::sys::fs::remove_directories(root_); }

  const std::string &getRoot() const { return root_; }
  std::string getPath(const std::string &name) const { return root_ + "/" + name; }

  std::string writeFile(const std::string &name, const std::string &text) const {
    std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(getPath(name)));
    std::ofstream(getPath(name), std::ios::binary) << text;
    return getPath(name);
  }

  std::string readFile(const std::string &name) const {
    std::ifstream in(getPath(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

private:
  std::string root_;
};

} // namespace gpulint
