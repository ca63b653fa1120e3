"""`litepqc reproduce`, `sweep` and `synth --engines`: the multipliers beside their papers and each other."""
