// Selects the preamble for a compiler pass and builds its missing layers. The layers are, from the
// bottom: the command line's includes, large hoisted toolchain headers, and the unit's prefixes.
//
// There is no central coordination: workers and concurrent runs share only the preamble directory.
// Toolchain layers are built immediately. For a prefix, the first parse only creates a marker file;
// the layer is built when a later parse finds the marker.
#pragma once

#include "Preamble/Hoisting.h"
#include "Preamble/Preamble.h"

namespace gpulint {

enum class IncludeOrder : std::uint8_t { Any, Preserved };

struct SelectedPreamble {
  Preamble preamble;
  HoistingState hoisting;
  std::vector<std::string> deferredMacros; ///< See `ParseInputs::deferredMacros`.

  /// Returns `inputs` adjusted for parsing the text that follows this preamble.
  ParseInputs adjustInputs(ParseInputs inputs) const {
    inputs.lastHoistedTime = hoisting.getLastHoistedTime();
    inputs.isReordered = inputs.lastHoistedTime || preamble.isReordered();
    inputs.deferredMacros = deferredMacros;
    return inputs;
  }
};

std::optional<SelectedPreamble> selectPreamble(const ParseInputs &inputs, IncludeOrder order);

} // namespace gpulint
