from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from ml.messages import InputError
from planning.messages import say


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": say(error.message), **error.message}, status=400)
    return exception_handler(error, context)
