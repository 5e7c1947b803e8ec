#!/bin/sh
# Prints the C source that builds the given scene files into the program.
set -eu

echo '#include "builtin.h"'
index=0
for file in "$@"; do
    echo "static const unsigned char scene_${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};' # An array cannot be empty.
    index=$((index + 1))
done

echo 'const BuiltinScene BUILTIN_SCENES[] = {'
index=0
for file in "$@"; do
    echo "    {\"$(basename "$file" .scene)\", scene_$index, sizeof scene_$index - 1},"
    index=$((index + 1))
done
echo '};'
echo "const size_t BUILTIN_SCENE_COUNT = $index;"
