base: &base {a: 1, b: [x, y]}
more: &more
  <<: *base
  a: 2
both:
  <<: [*base, *more]
set: !!set {a, b}
pairs: !!omap [a: 1]
