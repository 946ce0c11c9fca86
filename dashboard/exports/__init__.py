"""Results as files. Column keys and codes stay in English whatever the language of the pages."""
