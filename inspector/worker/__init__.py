"""The process that runs the core for the window, its jobs, and the client that talks to it."""
