"""A subnet manager's tables: reading them, following them, and writing our own."""
