"""`slaptarget calibrate`: learns each pad's wire and sensitivity."""
