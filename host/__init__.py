"""The `litepqc` command. Its modules are private to LitePQC."""
