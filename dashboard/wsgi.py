import gc

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

application = get_wsgi_application()
get_resolver().reverse_dict  # noqa: B018  Imports every view now, rather than in the first request.
# Each full collection would walk all that the libraries have loaded, while every thread waits.
gc.freeze()
