"""The density study's results, and its scenarios."""

from dashboard.pages.density.presenter import detail, headline, results

__all__ = ["detail", "headline", "results"]
