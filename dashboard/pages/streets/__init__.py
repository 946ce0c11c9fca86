"""The streets study's results, and its own pages."""

from dashboard.pages.streets.presenter import detail, headline, layers, results

__all__ = ["detail", "headline", "layers", "results"]
