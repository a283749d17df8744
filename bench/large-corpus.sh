#!/usr/bin/env bash
# Usage: bench/large-corpus.sh FOLDER. Unpacks about 350,000 files of Debian 12's sources and manuals there. Installs nothing.
set -euo pipefail
corpus=$(realpath -m "${1:?give a folder that does not exist yet}")
mkdir "$corpus"
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT

cd "$downloads"
apt-get download linux-source-6.1 linux-doc-6.1 rust-doc rust-src golang-1.19-src openjdk-17-doc openjdk-17-source \
  libboost1.81-doc libboost1.81-dev python3.11-doc postgresql-doc-15 gcc-12-source qtbase5-doc-html \
  python-django-doc nodejs-doc git-doc cmake-doc
for package in *.deb; do dpkg -x "$package" "$corpus/${package%%_*}"; done

cd "$corpus"
for archive in linux-source-6.1/usr/src/*.tar.xz gcc-12-source/usr/src/gcc-12/gcc-12*-dfsg.tar.xz; do
  tar -xf "$archive" -C "$(dirname "$archive")"
  rm "$archive"
done
java=openjdk-17-source/usr/lib/jvm/openjdk-17/lib/src.zip
unzip -q "$java" -d openjdk-17-source/src
rm "$java"
