"""Pages that draw a fabric: single HTML files that work offline."""

from pathlib import Path

from cowsim.errors import InputError


def page_in(folder: Path) -> Path:
    """Refuses a folder that cannot take the page, before any work is done."""
    page = folder / "report.html"
    if page.is_dir() or not next(place for place in page.absolute().parents if place.exists()).is_dir():
        raise InputError(f"--out: {page} cannot be written; give a folder")
    return page
