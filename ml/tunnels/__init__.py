"""Tunnel advance and completion date from a site ledger."""
