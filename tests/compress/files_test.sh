#!/bin/bash
# usage: files_test.sh FOOTHILL SOURCE_DIR
# shellcheck disable=SC2016 # the inner shells expand these
set -uo pipefail
export foothill=$1
seeds=$2/tests/fuzz/model_seeds
# shellcheck source=tests/support/expect.sh
source "$2/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

cp "$seeds/small.safetensors" model.safetensors
chmod 640 model.safetensors
touch -d 2020-02-02 model.safetensors
expect 0 '^$' "$foothill" compress model.safetensors
expect 0 '^model.safetensors.fh: OK$' "$foothill" verify model.safetensors.fh
expect 1 'exists; -f replaces it' "$foothill" compress model.safetensors
expect 1 'exists; -f replaces it' "$foothill" decompress model.safetensors.fh
expect 0 '^$' "$foothill" decompress -f model.safetensors.fh
expect 0 '' cmp model.safetensors "$seeds/small.safetensors"
expect 0 '^640 2020-02-02' stat -c '%a %y' model.safetensors
expect 0 'safetensors, 5 tensors.*weight +fp32 +\[2,3\] +24 B .* 2\^2' "$foothill" inspect model.safetensors.fh
expect 0 '"name": "bias", "dtype": "bf16", "shape": \[2\].*"exponents": \{"0": 1, "1": 1\}' \
  sh -c 'cat model.safetensors.fh | "$foothill" inspect --json -'
expect 0 '^ 07 08 09$' sh -c '"$foothill" decompress model.safetensors.fh --tensor ids -o - | od -An -tx1'
expect 1 'no tensor named "nothing"' "$foothill" decompress model.safetensors.fh --tensor nothing -o out

# The input, by any name.
ln model.safetensors hard
ln -s model.safetensors soft
for name in model.safetensors hard soft; do
  expect 1 'is the input' "$foothill" compress -f model.safetensors -o "$name"
done
expect 1 'is the input' sh -c '"$foothill" compress hard -o - >>hard'
expect 1 'is the input' sh -c '"$foothill" compress -f - -o hard <hard'
expect 1 'is the input' sh -c '"$foothill" inspect model.safetensors.fh >>model.safetensors.fh'
expect 0 '' cmp model.safetensors "$seeds/small.safetensors"

seq 1000000 >numbers
expect 0 '^$' bash -o pipefail -c 'cat numbers | "$foothill" compress --dtype BF16 - | "$foothill" decompress - | cmp - numbers'
head -c 100 model.safetensors >cut.safetensors
expect 0 '^foothill: warning: cut.safetensors: .*kept whole' "$foothill" compress cut.safetensors
cp numbers text.safetensors
expect 0 '^foothill: warning: text.safetensors: not a safetensors' "$foothill" compress text.safetensors
printf '\100\0\0\0\0\0\0\0%-64s' '{"\u001b[2J":{"dtype":"U8","shape":[0],"data_offsets":[0,0]}}' | "$foothill" compress - >named.fh
expect 0 '\\x1b\[2J +uint8' "$foothill" inspect named.fh
expect 0 '"name": "\\u001b\[2J"' "$foothill" inspect --json named.fh

# A failure leaves nothing, and what was there stays.
mkdir place
echo old >place/out
"$foothill" compress numbers
head -c 200000 numbers.fh >short.fh
expect 1 '^foothill: short.fh: it is cut short at byte 200000' "$foothill" decompress short.fh -f -o place/out
expect 1 'cut short' "$foothill" verify short.fh
expect 1 'not a .fh archive' "$foothill" verify numbers
expect 1 'cannot write "place/out": File too large' sh -c 'ulimit -f 100; "$foothill" decompress numbers.fh -f -o place/out'
echo first >log
"$foothill" compress numbers -o - | "$foothill" decompress - -o /dev/stdout >>log
expect 0 '' cmp log <(echo first && cat numbers)
expect 2 'names a folder' "$foothill" compress numbers -o new/
expect 1 'No space left' "$foothill" compress numbers -o /dev/full
mkfifo slow
for signal in TERM KILL; do
  "$foothill" compress slow -f -o place/out &
  exec 3>slow
  cat numbers >&3
  kill -s $signal $!
  wait $! 2>/dev/null
  exec 3>&-
done
expect 0 '^out$' ls place
expect 0 '^old$' cat place/out

# A snapshot, whose files are links to blobs.
mkdir -p snapshot/onnx snapshot/empty blobs
cp "$seeds"/small.* blobs
for name in small.pt small.npy; do ln -s "../blobs/$name" "snapshot/$name"; done
cp named.fh snapshot/onnx/.hidden.fh
expect 0 '^$' "$foothill" compress snapshot/
expect 0 'OK, 3 archives' "$foothill" verify snapshot.fh
expect 0 '^\[\{.*"format": "npy".*"format": "pytorch".*\]$' "$foothill" inspect --json snapshot.fh
expect 0 '^$' "$foothill" decompress snapshot.fh -o back
expect 0 '' diff -r snapshot back
echo mine >back/notes
expect 1 'exists' "$foothill" decompress snapshot.fh -o back
expect 0 '^$' "$foothill" decompress snapshot.fh -f -o back
expect 1 '^Only in back: notes$' diff -r snapshot back
expect 1 'inside the input' "$foothill" compress snapshot -o snapshot/onnx/here
cp short.fh snapshot.fh/z.fh
expect 1 'z.fh: it is cut short' "$foothill" decompress snapshot.fh -o again
expect 1 'z.fh: it is cut short' "$foothill" verify snapshot.fh
ln -s .. snapshot/onnx/up
expect 1 'a folder that it is in' "$foothill" compress snapshot -o again
ln -sfn nowhere snapshot/onnx/up
expect 1 'cannot read "snapshot/onnx/up"' "$foothill" compress snapshot -o again
expect 0 '^$' find . -maxdepth 1 -name again -o -name '.foothill*'

# Messages have the user's names, and never a hidden one.
expect 1 'cannot read "模型\\x1b\\x09"' "$foothill" compress $'模型\e\t'
expect 1 'no tensor named "权重"' "$foothill" decompress model.safetensors.fh --tensor 权重 -o out
expect 2 'not expected: 多\\x1b' "$foothill" verify numbers.fh $'多\e'
printf '\100\0\0\0\0\0\0\0%-64s' '{"\u009b":{"dtype":"U8","shape":[0],"data_offsets":[0,0]}}' | "$foothill" compress - >rare.fh
expect 0 '"name": "\\u009b"' "$foothill" inspect --json rare.fh
mkdir 夹
cp numbers 夹/数
expect 1 '^foothill: cannot write "夹.fh/数.fh": File too large$' sh -c 'ulimit -f 10; "$foothill" compress 夹'
expect 1 'cannot write a temporary file in "[^"]*夹"' sh -c 'ulimit -f 10; TMPDIR=夹 "$foothill" inspect - <numbers.fh'
"$foothill" compress 夹/数
expect 0 '"path": "夹/数.fh"' "$foothill" inspect --json 夹/数.fh
expect 1 '"夹/数" and "夹/数.fh" would both become "out/数"' "$foothill" decompress 夹 -o out

# With a stream closed, warnings are dropped, and no file takes the stream's place.
expect 0 '^$' sh -c '"$foothill" compress -f cut.safetensors <&- >&- 2>&-'
expect 0 '^$' bash -o pipefail -c '"$foothill" decompress cut.safetensors.fh -o - | cmp - cut.safetensors'
expect 1 'cannot write standard output' sh -c '"$foothill" compress numbers -o - >&-'
for name in - /dev/stdin; do expect 1 'cannot read' sh -c '"$foothill" compress "$0" -o out <&-' $name; done

expect 1 'cannot read "missing"' "$foothill" compress missing
expect 1 'cannot write "no/out"' "$foothill" compress numbers -o no/out
expect 2 'must be bf16' "$foothill" compress --dtype fp12 numbers -o out
expect 2 'does not end in .fh' "$foothill" decompress numbers
expect 2 'folder cannot go' "$foothill" compress blobs -o -

# A cache folder holds each content once, and its archive knows what it should have.
cache=hub/models--maker--tiny
mkdir -p "$cache/blobs" "$cache/snapshots/abc" tuned
"$foothill" decompress "$2/tests/golden_fh/v2_base.fh" -o "$cache/blobs/1"
"$foothill" decompress "$2/tests/golden_fh/v2_difference.fh" --base "$cache" -o tuned/model.safetensors
ln -s ../../blobs/1 "$cache/snapshots/abc/model.safetensors"
chmod 640 "$cache/blobs/1" && chmod 750 "$cache/blobs" && touch -d @1000000000 "$cache/blobs/1" "$cache/blobs"
expect 0 '^$' "$foothill" compress "$cache" -o cache.fh
expect 0 '' test cache.fh/blobs/1.fh -ef cache.fh/snapshots/abc/model.safetensors.fh
cp -r cache.fh copied.fh && chmod 600 copied.fh/blobs/1.fh
expect 0 '^$' "$foothill" decompress copied.fh
expect 0 '^750 1000000000.640 1000000000$' stat -c '%a %Y' copied/blobs copied/blobs/1
expect 0 '' diff -r "$cache" copied
rm cache.fh/blobs/1.fh
expect 1 'has lost 1 archive: "blobs/1.fh"' "$foothill" verify cache.fh
expect 1 'has lost 1 archive' "$foothill" decompress cache.fh
expect 0 'OK' "$foothill" verify cache.fh/snapshots/abc/model.safetensors.fh
expect 0 '^$' "$foothill" compress "$cache/snapshots/abc"
expect 0 'OK, 1 archive' "$foothill" verify tiny.fh
expect 2 'inside a Hugging Face cache' env -C "$cache/snapshots" "$foothill" compress abc
expect 0 'OK, 2 archives' "$foothill" verify "$2/tests/golden_stores/manifest.fh"

expect 0 '^$' "$foothill" compress tuned --base "$cache/snapshots/abc"
expect 1 'from the base "abc", and no base was given' "$foothill" verify tuned.fh
expect 1 'the base "tuned" is wrong' "$foothill" decompress tuned.fh --base tuned -o retuned
expect 1 '' test -e retuned
expect 0 '^$' "$foothill" decompress --base tiny.fh tuned.fh -o retuned
expect 0 '' diff -r tuned retuned
expect 0 'model.layer.weight .* difference' "$foothill" inspect tuned.fh
expect 1 'is the input' "$foothill" compress -f tuned/model.safetensors --base tiny.fh -o tiny.fh/model.safetensors.fh
expect 2 'is part of its own base' "$foothill" compress tuned/model.safetensors --base tuned -o own.fh
expect 2 'is part of its own base' "$foothill" compress "$cache/blobs/1" --base "$cache/snapshots/abc" -o own.fh
expect 2 'inside the base' "$foothill" compress tuned/model.safetensors --base tiny.fh -o tiny.fh/other.fh

expect 0 '^$' tar -I "$foothill" -cf tuned.tar.fh tuned
expect 0 'OK' "$foothill" verify tuned.tar.fh
expect 0 '^$' tar -I "$foothill" -df tuned.tar.fh

# A folder that version 0.1.0 wrote comes back whole.
expect 0 '^$' "$foothill" decompress "$2/tests/golden_stores/v1_folder" -o released
expect 0 '^$' cmp released/sub/small.safetensors "$seeds/small.safetensors"
expect 0 '^\{"layers": 2\}$' cat released/config.json

for command in compress decompress verify inspect; do
  expect 2 'IN is required' "$foothill" $command
  expect 0 "Example.*foothill $command" "$foothill" $command --help
done
exit "$failed"
