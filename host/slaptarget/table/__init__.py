"""An evening at the table: the lobby, the game being refereed, and the commands that steer them."""
