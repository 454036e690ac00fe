"""Features from a frozen pretrained encoder. Torch is imported only once a text is encoded."""
