"""The site: settings, pages, charts, exports and the API."""

from dashboard.celery import app as celery_app

__all__ = ["celery_app"]
