from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin

from ml.messages import message
from planning.jobs.work import disk_was_full
from planning.messages import say

TEXT = ("text/", "application/json", "application/geo+json")


class CompressText(GZipMiddleware):
    """Photos, zips and tiles are packed already."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code != 200 or not response.get("Content-Type", "").startswith(TEXT):
            return response
        return super().process_response(request, response)


class NameAFullDisk(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OSError | OperationalError) and disk_was_full(error):
            return HttpResponse(say(message("jobs.disk_full")), "text/plain; charset=utf-8", 507)
        return None
