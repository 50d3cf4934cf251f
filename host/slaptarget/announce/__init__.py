"""Says what the rules announce: as a phrase, a caption, a line in the terminal and speech."""
