"""What `latentcoref benchmark` measures: time and memory."""
