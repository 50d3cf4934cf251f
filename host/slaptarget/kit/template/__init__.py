"""`slaptarget template`: the starter's pages, and the drawings that a disc is cut from."""
