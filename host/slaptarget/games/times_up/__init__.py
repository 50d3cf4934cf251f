"""Time's Up!: `state` says who speaks to whom, `rules` runs the turns and rounds."""
