"""One module for each subcommand of `litepqc`, under the subcommand's name; cli.py lists them."""
