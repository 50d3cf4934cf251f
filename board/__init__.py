"""The source of the kit's drawings and tables. `make board` writes them."""
