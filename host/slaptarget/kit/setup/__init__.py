"""Set-up from the page: the commands' own steps, with the page in place of a terminal."""
