// A preamble parses some of a unit's headers before the unit. This preserves semantics if they are
// the first code in the unit, including them again has no effect, and the surrounding directives,
// which are processed again, evaluate to the same results.
//
// The headers may be nested: two files that start with different headers, which both start with
// common.h, share the prefix "common.h". The files that enclose such a prefix are called open.
#pragma once

#include "Scan/PreprocessorEventLog.h"

namespace gpulint {

struct Prefix {
  std::string text;      ///< Directives with the same effect as the prefix.
  std::uint64_t key = 0; ///< Hash of the contents of every file in the prefix.
  PreprocessorEventLog::Timestamp endTime = 0;
};

/// Returns the prefixes of the unit's leading includes that can be precompiled, shortest first. The
/// first contains only the command line's includes.
std::vector<Prefix> findPrefixes(const PreprocessorEventLog &eventLog, SourceFiles &files);

} // namespace gpulint
