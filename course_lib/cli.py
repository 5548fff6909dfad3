"""The `course` command. Each subcommand imports its own machinery, so that all start quickly."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from course_lib.teaching.checkout import CourseError


class PlainErrors(TyperGroup):
    """Ends any subcommand that raises a `CourseError` with its message and exit code 1."""

    def invoke(self, context: Any) -> Any:
        try:
            return super().invoke(context)
        except CourseError as error:
            typer.echo(error, err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=PlainErrors,
    help="An open course on unsupervised learning.",
    no_args_is_help=True,
    add_completion=False,
)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context) -> None:
    """Open the course in JupyterLab: course lab [DIR] [--jupyter-option=value ...].

    Outside a checkout the notebooks are first copied to DIR. Your edits are never overwritten.
    """
    from course_lib.teaching.lab import open_lab

    open_lab(context.args)


@app.command()
def build(
    notebooks: Annotated[
        list[Path] | None, typer.Argument(help="Refresh only these lessons or masters.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a generated file is stale.")
    ] = False,
) -> None:
    """Generate the student homework from solutions/, and refresh stored outputs."""
    from course_lib.teaching.build import build_course

    build_course(notebooks or [], check)


@app.command()
def release(
    directory: Path,
    homework: Annotated[
        list[str] | None, typer.Option(help="Include only this homework; may be repeated.")
    ] = None,
) -> None:
    """Write an installable student copy, without solutions or hidden cases."""
    from course_lib.teaching.release import write_release

    write_release(directory, homework)


@app.command()
def book(out: Annotated[Path, typer.Option(help="Where the site goes.")] = Path("_book")) -> None:
    """Build a static site of the lessons and the API reference."""
    from course_lib.teaching.book import build_book

    build_book(out)
