#!/bin/bash
# Shows that every built-in scene has its pinned hash, however the program is compiled.
set -euo pipefail
cd "$(dirname "$0")/../.."

jobs=$(getconf _NPROCESSORS_ONLN)

# The folder to build in, and then variables for make.
check() {
    make -s -j"$jobs" BUILD="build/determinism/$1" "${@:2}" hashes
}

check gcc-plain CC=gcc CFLAGS=-O0
check gcc-native CC=gcc CFLAGS='-O3 -march=native'
check clang-plain CC=clang CFLAGS=-O0
check clang-native CC=clang CFLAGS='-O3 -march=native'
if [ "$(uname -m)" != aarch64 ]; then
    check aarch64 CC=aarch64-linux-gnu-gcc CFLAGS=-O2 LDFLAGS=-static EMULATOR=qemu-aarch64
fi
