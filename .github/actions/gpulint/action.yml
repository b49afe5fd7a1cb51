name: gpulint
description: Checks CUDA, HIP and OpenCL code, and annotates the pull request.

inputs:
  args:
    description: >-
      gpulint's paths, options and compiler flags. Quoting is supported; shell expansion is not.
    default: ""
  package:
    description: >-
      A gpulint .tar.gz to run. Without one, the gpulint on PATH runs, or else one that is built
      from this action's own sources.
    default: ""
  sarif:
    description: The output path of a SARIF report for code scanning.
    default: ""
  html:
    description: The output path of an HTML report.
    default: ""
  working-directory:
    description: The directory to run gpulint in.
    default: .

runs:
  using: composite
  steps:
    # Inputs are passed as environment variables to prevent shell injection.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GPULINT_ARGS: ${{ inputs.args }}
        GPULINT_PACKAGE: ${{ inputs.package }}
        GPULINT_SARIF: ${{ inputs.sarif }}
        GPULINT_HTML: ${{ inputs.html }}
      run: bash "$GITHUB_ACTION_PATH/run.sh"
