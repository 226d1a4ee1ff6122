"""Models from the Hugging Face hub, behind gentool's own interfaces."""
