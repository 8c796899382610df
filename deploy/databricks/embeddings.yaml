input: {table: main.shop.visits}
label: bought
keep: [visit_id, bought]
encoders:
  - {type: entity_embedding, columns: [shop, device], num_workers: 2, output_type: array}
model: /Volumes/main/shop/models/embeddings
output: {table: main.shop.embeddings}
