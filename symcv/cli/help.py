"""The help page of a command."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption


class Command(TyperCommand):
    """It shows an argument by its name alone, where typer would add braces and a Python type."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        options, *arguments = super().collect_usage_pieces(ctx)
        # The options come last, since one that takes a list runs on to the next option.
        return [*(piece.replace("{", "").replace("}", "") for piece in arguments), options]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        sections = {
            "Arguments": [(each.metavar, each.help) for each in parameters if isinstance(each, TyperArgument)],
            "Options": [each.get_help_record(ctx) for each in parameters if isinstance(each, TyperOption)],
        }
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
