"""The tunnels study's results, and its what-if form."""

from dashboard.pages.tunnels.presenter import detail, headline, layers, results

__all__ = ["detail", "headline", "layers", "results"]
