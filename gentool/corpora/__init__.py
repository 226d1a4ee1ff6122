"""Readers that turn data sets, as their authors publish them, into records."""
