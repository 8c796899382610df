input: {table: main.shop.visits}
label: bought
id: [visit_id]
keep: [visit_id, bought]
encoders:
  - {type: target, columns: [shop]}
  - {type: one_hot, columns: [device]}
features: {column: features, output_type: array}
model: /Volumes/main/shop/models/features
output: {table: main.shop.features}
