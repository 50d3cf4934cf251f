from tests.e2e.pages_support import chromium, playing, screens, site

__all__ = ["chromium", "playing", "screens", "site"]
