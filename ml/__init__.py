"""The methods. Nothing here knows Django, Celery or the settings."""
