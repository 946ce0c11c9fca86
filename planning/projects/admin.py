from typing import Any

from django.contrib import admin

from planning.projects.models import Event, Member, Project


class MemberInline(admin.TabularInline):
    model = Member
    autocomplete_fields = ["user"]
    extra = 1


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin):
    list_display = ["name", "shared"]
    search_fields = ["name"]
    inlines = [MemberInline]

    def has_delete_permission(self, *arguments: Any, **options: Any) -> bool:
        return False  # The project's own page lists what goes with it, and logs who did it.


@admin.register(Event)
class EventAdmin(admin.ModelAdmin):
    list_display = ["at", "project_name", "user", "action", "subject"]
    list_filter = ["action"]
    search_fields = ["project_name", "user", "subject"]

    def has_add_permission(self, *arguments: Any, **options: Any) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
