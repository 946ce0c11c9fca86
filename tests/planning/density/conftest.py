from functools import partial

import pytest

from tests.planning.density.town import SIDE, add_layer, add_year, block


@pytest.fixture
def town(project, tmp_path):
    add_layer(project, tmp_path, "boundary", [block(0, 0).union(block(SIDE - 1, SIDE - 1)).envelope])
    return partial(add_year, project, tmp_path)
