"""The corpora, calibration and scores of the model `multilingual`."""
