# What `make demo` runs. Paths are relative to the working directory.
input: {path: out/demo/visits.csv}
label: bought
id: [visit_id]
keep: [visit_id, bought]
encoders:
  - {type: target, columns: [shop, zip]}
  - {type: count, columns: [shop], scale: log}
  - {type: one_hot, columns: [device]}
  - {type: ordinal, columns: [size], order: [S, M, L]}
  - {type: ngram, columns: [category], separator: "/"}
features: {column: features, numeric: [price]}
model: out/demo/model
output: {path: out/demo/features}
apply:
  input: {path: out/demo/today.csv}
  output: {path: out/demo/today}
