"""Pages that draw a fabric: single HTML files that work offline."""
