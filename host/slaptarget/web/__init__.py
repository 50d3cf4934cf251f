"""The display, the controller and the feed for other displays."""
