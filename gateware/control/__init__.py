"""From command words to jobs for the units."""
