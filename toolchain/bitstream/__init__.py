"""From a routed design to a checked bitstream for the Artix-7. Private to LitePQC."""
