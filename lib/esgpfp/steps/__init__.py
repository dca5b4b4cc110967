"""One function a command: each reads files and writes files."""
