"""`make board`: writes the drawings, and the tables inside the guide."""

from board.outputs import FOLDER, drawings, guide, model_page


def main() -> None:
    for path, text in (drawings() | guide() | model_page()).items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(path.relative_to(FOLDER.parent))


if __name__ == "__main__":
    main()
