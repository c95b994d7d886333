encoder: sentence-transformers/all-MiniLM-L6-v2
batch_pieces: 800
encoder_rate: 2.5e-4
head_rate: 1.2e-3
phases:
  # The parser leads, since the extractor reads its trees. The teacher does not teach it.
  - rate: [1, 0.9]
    lessons: 0.45
    passes: {ud-ewt: 1.9, real: 0.8, judged: 1, wikievents: 0.7, m2e2: 0.3, redocred: 0.6, re3d: 1,
             worldwide: 0.1, btc: 0.4, wnut17: 0.6, sentences: 0.6}
  - rate: [0.9, 0]
    lessons: 1.15
    passes: {ud-ewt: 2.2, real: 3, judged: 4, wikievents: 1.3, m2e2: 0.4, propbank: 0.1, redocred: 0.7, re3d: 1.5,
             worldwide: 0.08, btc: 0.4, wnut17: 0.8, sentences: 0.7}
