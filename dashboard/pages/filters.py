"""Template filters, available in every template."""

from django import template

from planning.messages import say
from planning.registry import roles

register = template.Library()
register.filter("say", say)


@register.filter
def role_label(name: str) -> str:
    return str(roles()[name].label)


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.0f}%"
