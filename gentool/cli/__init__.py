"""The command line: options only. The work is done in `gentool.commands`."""
