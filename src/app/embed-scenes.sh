#!/bin/sh
# Prints the C source that builds the given files into the program: scenes first, then others.
set -eu

echo '#include "builtin.h"'
index=0
for file in "$@"; do
    echo "static const unsigned char file_${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};' # An array cannot be empty.
    index=$((index + 1))
done

echo 'const BuiltinFile BUILTIN_FILES[] = {'
index=0
scenes=0
for file in "$@"; do
    echo "    {\"$(basename "$file" .scene)\", file_$index, sizeof file_$index - 1},"
    case $file in *.scene) scenes=$((scenes + 1)) ;; esac
    index=$((index + 1))
done
echo '};'
echo "const size_t BUILTIN_SCENE_COUNT = $scenes, BUILTIN_FILE_COUNT = $index;"
