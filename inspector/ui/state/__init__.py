"""What the window knows, with no widgets. Panes and panels observe these objects and never each other."""
