"""The scene as rows of styled text. Nothing here parses markup, so what a user typed stays text."""
