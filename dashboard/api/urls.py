from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.routers import SimpleRouter

from dashboard.api import resources, results, uploads

app_name = "api"
router = SimpleRouter()
router.register("studies", resources.StudyViewSet, "study")
router.register("projects", resources.ProjectViewSet)
router.register("datasets", resources.DatasetViewSet)
router.register("runs", resources.RunViewSet)
router.register("jobs", resources.JobViewSet)

urlpatterns = [
    *router.urls,
    path("projects/<int:id>/uploads", uploads.UploadView.as_view(), name="uploads"),
    path("projects/<int:id>/uploads/<uuid:upload>", uploads.UploadView.as_view(), name="upload"),
    path("runs/<int:id>/tables/<slug:table>/", results.RowsView.as_view(), name="rows"),
    path("runs/<int:id>/tables/<slug:table>.<slug:kind>", results.ExportView.as_view(), name="export"),
    path("runs/<int:id>/files/<str:name>", results.FileView.as_view(), name="file"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api:schema"), name="docs"),
]
