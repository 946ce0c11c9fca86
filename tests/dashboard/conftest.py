import pytest
from django.contrib.auth.models import User

from planning.projects.models import Level, Project
from tests.studies import add, add_text, run_study

WORKS = """id,name,lon,lat,category,section,depth_m,area_m2
007,"=HYPERLINK(""http://x"")",24.94,60.17,UP4,M1,5,3000
2,防空洞,24.95,60.16,UP4,T1,60,
3,<b>no place</b>,,,UT,,,90
"""


@pytest.fixture(scope="module")
def run(django_db_setup, django_db_blocker, demo_files):
    """A finished renewal run in a private project, which has one member of each level."""
    with django_db_blocker.unblock():
        project = Project.objects.create(name="Private")
        for level in Level:
            project.members.create(user=User.objects.create(username=level.name.lower()), level=level)
        User.objects.create(username="stranger")
        add(project, "roads", demo_files["roads", 2020])
        add(project, "photos", demo_files["photos", None] / "1.jpg")
        add_text(project, "works", WORKS)
        yield run_study(project, "renewal")
        project.delete()
        User.objects.all().delete()


@pytest.fixture
def sign_in(db, client, run):
    def sign_in(name):
        client.force_login(User.objects.get(username=name))
        return client

    return sign_in
