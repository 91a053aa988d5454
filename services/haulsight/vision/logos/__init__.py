"""The image branch: propose marks, describe them, search the gallery."""
