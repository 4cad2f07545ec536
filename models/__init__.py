"""From texts to verdicts: serving, training and evaluation."""
