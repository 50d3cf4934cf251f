"""`slaptarget doctor`. `diagnosis` runs the checks: port, board, firmware, pads, then hands."""
