"""One importer a format. Each module has `read(text, draft)`."""
