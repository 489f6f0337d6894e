%YAML 1.1
---
numbers: [0x1F, 017, 0o17, 0b101, 1_000, 80:22, 1:30.5, 1e3, -.inf, .nan, 18446744073709551616]
words: [yes, Off, ~, null, 'it''s', "\x41\u00e9\n", !!str 1, !!int "2", !!float 3, ! 4]
times: [2001-12-14, 2001-12-14t21:59:43.10-05:00]
bytes: !!binary aGk=
? 1
: |-
  kept
folded: >+
  one
  two
