"""A project's files: the list, the wizard that reads one, and what an import found."""
