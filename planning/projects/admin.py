from django.contrib import admin

from planning.projects.models import Member, Project


class MemberInline(admin.TabularInline):
    model = Member
    autocomplete_fields = ["user"]
    extra = 1


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin):
    list_display = ["name", "shared"]
    search_fields = ["name"]
    inlines = [MemberInline]
