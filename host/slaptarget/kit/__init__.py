"""The kit builder's tools: flash, doctor, calibrate and the cutting template."""
