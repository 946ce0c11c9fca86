from django.urls import path

from dashboard.pages.density import editor

urlpatterns = [
    path("scenarios/", editor.scenario_list, name="scenarios"),
    path("scenarios/<int:number>/", editor.scenario_page, name="scenario"),
]
