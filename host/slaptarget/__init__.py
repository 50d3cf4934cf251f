"""The host side: the daemon, the kit builder's tools and the test bench."""
