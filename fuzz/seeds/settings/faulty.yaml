exlude: &a [1, ""]
ignore: [{}, *a]
rules: {syntax: [x], 1: ~}
overrides: [{}]
