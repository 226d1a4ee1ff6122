"""Print the command reference, docs/commands.md, from the real help: `make reference`."""

from gentool.cli.main import build_command

OPENING = """\
# Commands

Each command's `--help`, written by `make reference`. The [manual](../README.md#manual) says more.
"""


def sections(command, name, parent=None):
    context = command.make_context(name, [], parent, resilient_parsing=True, terminal_width=100)
    yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for own, subcommand in getattr(command, "commands", {}).items():
        yield from sections(subcommand, own, context)


def reference():
    return OPENING + "".join(sections(build_command([]), "gentool"))


if __name__ == "__main__":
    print(reference(), end="")
