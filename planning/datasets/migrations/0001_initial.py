import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("role", models.CharField(max_length=40)),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("name", models.CharField(help_text="The file's name when it was uploaded.", max_length=255)),
                ("digest", models.CharField(help_text="SHA-256 of the file.", max_length=64)),
                (
                    "columns",
                    models.JSONField(default=dict, help_text="The headers that the user chose, by field."),
                ),
                (
                    "crs",
                    models.CharField(
                        blank=True, help_text="The coordinate system that the user chose.", max_length=20
                    ),
                ),
                (
                    "layer",
                    models.CharField(
                        blank=True, help_text="The sheet or layer that the user chose.", max_length=255
                    ),
                ),
                (
                    "generated",
                    models.BooleanField(default=False, help_text="Made by a program, not measured."),
                ),
                ("credit", models.CharField(blank=True, max_length=300)),
                ("withdrawn", models.BooleanField(default=False, help_text="New runs leave it out.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "extends",
                    models.ForeignKey(
                        help_text="The version to which its rows are appended.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dataset",
                        to="jobs.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="datasets",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
