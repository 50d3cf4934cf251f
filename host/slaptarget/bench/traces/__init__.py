"""Raw traces and scenes: reading, recording, detecting, scoring and plotting them."""
