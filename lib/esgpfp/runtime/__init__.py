"""Running as a program: errors, limits, messages, threads, child processes and safe outputs. No science."""
