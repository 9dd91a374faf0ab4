#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Runs a program, which must succeed and print a line that matches the second argument.
set -euo pipefail

status=0
printed=$("$1") || status=$?
echo "$printed"
if ((status != 0)) || ! grep -Eq "$2" <<<"$printed"; then
  echo "FAILED: expected \"$2\" and the status 0. The status was $status." >&2
  exit 1
fi
