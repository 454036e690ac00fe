"""A pretrained encoder under the scorer. Torch is imported only once a text is encoded."""
