"""The readers that every study, the site, the API and the batch command share."""
