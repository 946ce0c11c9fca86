"""The density study's results, and its scenarios."""

from dashboard.pages.density.presenter import detail, headline, layers, results

__all__ = ["detail", "headline", "layers", "results"]
