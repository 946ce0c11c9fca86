from django.utils.translation import gettext_lazy as _

TEXTS = {"last_admin": _("A project needs an admin. Make someone else one first.")}
