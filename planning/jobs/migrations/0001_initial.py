import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(help_text="A key of settings.JOB_KINDS.", max_length=20)),
                ("queue", models.CharField(default="default", max_length=20)),
                (
                    "arguments",
                    models.JSONField(
                        default=dict, help_text="For a job that has no row of its own to say what to do."
                    ),
                ),
                ("device", models.CharField(blank=True, help_text="Where its networks ran.", max_length=100)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "attempt",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each claim; fences off earlier ones."
                    ),
                ),
                (
                    "deaths",
                    models.PositiveIntegerField(
                        default=0, help_text="Attempts that died since it was last submitted."
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("stage", models.JSONField(null=True)),
                ("error", models.JSONField(null=True)),
                (
                    "result",
                    models.JSONField(
                        default=dict, help_text="Written by the UPDATE that marks the job done."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="projects.project",
                    ),
                ),
            ],
        ),
    ]
