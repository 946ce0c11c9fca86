import pytest
from hypothesis import settings

from planning.demo.files import write_demo_files
from planning.projects.models import Project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(db):
    return Project.objects.create(name="Test city")


@pytest.fixture(scope="session")
def demo_files(tmp_path_factory):
    """By (role, year): Helsinki's open data, and generated files with 60 photos."""
    return write_demo_files(tmp_path_factory.mktemp("demo"), streets=6)
