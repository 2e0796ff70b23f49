from pathlib import Path

import typer


def package(
    model_dir: Path = typer.Argument(help="A trained pipeline, such as training/model-best."),
    out_dir: Path = typer.Argument(help="The folder for the two wheels."),
    name: str = typer.Option(help="The package is called LANG_NAME."),
    version: str = typer.Option("0.1.0", help="The package's version."),
    metrics: Path | None = typer.Option(None, help="Scores from `evaluate --json`, for the card."),
    meta: list[Path] = typer.Option([], help="JSON with the card's text and sources. Repeatable."),
) -> None:
    """Build a model's wheel and this library's, with no download."""
    from ..wheels.model import write_wheels

    wheels = write_wheels(
        model_dir, out_dir, name=name, version=version, cards=meta, metrics=metrics
    )
    for wheel in wheels:
        typer.echo(f"Wrote {wheel}")
