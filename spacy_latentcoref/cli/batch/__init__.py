"""Long texts and many documents."""
