# litepqc gen examples/gen.yml
profile: mlkem
bus: axi-lite
base: 0x43c00000
