from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from ml.messages import InputError
from planning.messages import say


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": say(error.message), **error.message}, status=400)
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(as_serializer_error(error))
    return exception_handler(error, context)
