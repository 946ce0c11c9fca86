import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("jobs", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("study", models.CharField(max_length=40)),
                ("parameters", models.JSONField()),
                (
                    "entries",
                    models.JSONField(default=dict, help_text="What people had entered when it was started."),
                ),
                (
                    "generated",
                    models.BooleanField(help_text="Some input was made by a program, not measured."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "baseline",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="derived",
                        to="runs.run",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("inputs", models.ManyToManyField(related_name="runs", to="datasets.dataset")),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="run", to="jobs.job"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Row",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveIntegerField()),
                ("table", models.CharField(max_length=40)),
                ("position", models.PositiveIntegerField()),
                ("lookup", models.CharField(blank=True, max_length=255)),
                (
                    "values",
                    models.JSONField(
                        help_text="By column key. A blank is left out, since databases order JSON null differently."
                    ),
                ),
                ("geometry", models.BinaryField(help_text="WKB in WGS84.", null=True)),
                ("west", models.FloatField(null=True)),
                ("south", models.FloatField(null=True)),
                ("east", models.FloatField(null=True)),
                ("north", models.FloatField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["run", "table", "lookup"], name="runs_row_run_id_cfc357_idx"),
                    models.Index(
                        fields=["run", "table", "west", "south", "east", "north"],
                        name="runs_row_run_id_0ce110_idx",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("run", "attempt", "table", "position"), name="one_row")
                ],
            },
        ),
    ]
