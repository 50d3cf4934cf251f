"""`make board`: writes the drawings, the tables inside the guide, and the carrier's lists."""

from board.outputs import drawings, guide, model_page, order_lists

for path, text in (drawings() | guide() | order_lists() | model_page()).items():
    path.write_text(text, encoding="utf-8", newline="\n")
