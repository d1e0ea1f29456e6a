"""Response and personality models: recipes, training, decoding and bundles."""
