"""The `armsrace` program. Its commands come from plugins, the built-in ones included."""

import sys
import traceback
from typing import Any

import click

from armsrace._errors import ArmsraceError, InputError, PluginError
from armsrace._registry import Registry


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(ctx.ensure_object(Registry).of_kind("command"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = ctx.ensure_object(Registry).of_kind("command")[cmd_name].value
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str, click.Command, list[str]]:
        return args[0], ctx.ensure_object(Registry).find("command", args[0]).value, args[1:]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArmsraceError as error:
            if isinstance(error, PluginError) and error.__cause__:
                traceback.print_exception(error.__cause__)
            click.echo(f"Error: {error}", err=True)
            sys.exit(2 if isinstance(error, InputError) else 1)
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            sys.exit(130)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="armsrace")
def main() -> None:
    """Competitive coevolution. Start with: armsrace run tag/quick"""
