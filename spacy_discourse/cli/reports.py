"""Where the commands' Markdown reports go."""

from pathlib import Path


def show_report(report: str, output: Path | None) -> None:
    print(report)
    if output is not None:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(report, encoding="utf-8")
