# Small steps and a high rate, so that new heads learn six sentences in seconds.
batch_pieces: 48
head_rate: 1e-2
