"""A report of a project or a district. A job composes it once, as blocks that a page and a DOCX both show."""
