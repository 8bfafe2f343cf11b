"""Help that names each argument as the manual does."""

from typing import Any

from typer.core import TyperArgument, TyperCommand


class PlainHelp(TyperCommand):
    """Shows `FILE...`, where Typer would show `{FILE...}...` and `FILE... <list[Path]>`."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(name for name, _ in self._arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = (param for param in self.get_params(ctx) if not isinstance(param, TyperArgument))
        sections = {
            "Arguments": self._arguments(),
            "Options": [row for option in options if (row := option.get_help_record(ctx))],
        }
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _arguments(self) -> list[tuple[str, str]]:
        arguments = (param for param in self.params if isinstance(param, TyperArgument))
        return [(str(argument.metavar or argument.name), argument.help or "") for argument in arguments]
