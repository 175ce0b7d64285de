#!/usr/bin/env bash
# The fastest peer: diff.sh SOURCE GAMES compiles a source, pipes each game into it and compares the output.
set -u
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
g++ "$1" -o "$folder/game" || exit 1
status=0
for input in "$2"/*.in; do
    timeout 0.5 "$folder/game" <"$input" | head -c 65536 | diff -qw - "${input%.in}.out" || status=1
done
exit "$status"
