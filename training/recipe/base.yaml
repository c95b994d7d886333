encoder: sentence-transformers/all-MiniLM-L6-v2
batch_pieces: 800
encoder_rate: 2.5e-4
head_rate: 1.2e-3
phases:
  # The parser leads, since the extractor reads its trees. The teacher does not teach it.
  - rate: [1, 0.9]
    passes: {ud-ewt: 3.4, real: 1.8, judged: 2, wikievents: 1.4, m2e2: 0.6, maven: 0.15, geneva: 0.2, propbank: 0.1, redocred: 1,
             re3d: 1.5, worldwide: 0.2, btc: 0.7, wnut17: 0.9, uds: 0.7, sentences: 1.3}
  - rate: [0.9, 0]
    lessons: 2.1
    passes: {ud-ewt: 2.7, real: 3.3, judged: 4, wikievents: 1.3, m2e2: 0.4, propbank: 0.05, redocred: 0.6,
             re3d: 1.5, worldwide: 0.06, btc: 0.35, wnut17: 0.7, uds: 0.3, sentences: 0.5}
