from django.urls import path

from dashboard.pages.tunnels import what_if

urlpatterns = [path("what-if/", what_if.what_if_page, name="tunnel_day")]
