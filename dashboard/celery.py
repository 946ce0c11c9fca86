import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")

app = Celery("citystrata", include=["planning.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is per thread, and the web server and the sweeper send from threads of their own.
app.set_default()
