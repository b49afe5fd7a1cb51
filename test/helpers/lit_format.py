"""The lit test format: a shell test that can report at run time that it skipped a step."""

import lit.formats
import lit.Test

from check import SKIP_MARKER


class SkippableShellTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        if result.code == lit.Test.PASS and SKIP_MARKER in result.output:
            result.code = lit.Test.UNSUPPORTED
        return result
