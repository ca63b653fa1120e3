#!/bin/sh
# A signed update on the simulator: two releases, a forgery, and a return to the old release.
# Usage: update.sh NEW-FOLDER
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$here/../../.venv/bin:$PATH
mkdir -- "${1:?name a new folder to work in}"
cd -- "$1"

release() {
    mkdir "v$1"
    cp "$here/main.c" "v$1"
    echo "#define VERSION $1" >"v$1/version.h"
    litepqc build --board sim --profile nist --firmware "v$1" --no-compile-gateware >/dev/null
    litepqc image --key vendor.key --in build/sim/software/firmware/firmware.bin --out "v$1.img" --version "$1"
}

boot() {
    litepqc build --board sim --profile nist --boot-key vendor.pub "$@" </dev/null
}

refused() {
    if boot "$@"; then
        echo "That should not have run" >&2
        exit 1
    fi
}

litepqc keygen --set mldsa65 --key vendor.key --pub vendor.pub

echo "== The device ships with release 1"
release 1
boot --image v1.img

echo "== An update needs only a new image"
release 2
boot --image v2.img

echo "== Nobody else can make one"
litepqc keygen --set mldsa65 --key stranger.key --pub stranger.pub
litepqc image --key stranger.key --in build/sim/software/firmware/firmware.bin --out forged.img --version 3
refused --image forged.img

echo "== A bitstream with --min-version 2 shuts release 1 out"
refused --min-version 2 --image v1.img
