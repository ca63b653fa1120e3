"""No outside tool runs for ever."""

import pytest

from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError


def test_a_tool_that_does_not_finish_is_stopped_with_its_children(tmp_path):
    # `run` returns only once the child, which shares the output, has gone too.
    with pytest.raises(BuildError, match="sh was stopped, since it had not finished"):
        tools.run(["sh", "-c", "sleep 100000 & wait"], tmp_path, 0.2)
