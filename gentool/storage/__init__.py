"""Model folders: saving, publishing and opening them, and the bundled ones."""

from gentool.storage.folder import ModelFolder, open_model, save_model
from gentool.storage.publishing import publishing

__all__ = ["ModelFolder", "open_model", "publishing", "save_model"]
