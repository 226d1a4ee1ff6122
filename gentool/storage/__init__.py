"""Model folders and output files: making, publishing and opening them, and the bundled models."""

from gentool.storage.folder import ModelFolder, open_model, save_model

__all__ = ["ModelFolder", "open_model", "save_model"]
