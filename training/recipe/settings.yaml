encoder: sentence-transformers/all-MiniLM-L6-v2
batch_pieces: 640
encoder_rate: 2e-4
head_rate: 1.2e-3
phases:
  # The parser leads, since the extractor reads its trees.
  - rate: [1, 1]
    passes: {ud-ewt: 1.5, wikievents: 1, m2e2: 0.6, maven: 0.3, redocred: 0.7, re3d: 1,
             worldwide: 0.15, btc: 0.2, wnut17: 0.2, sentences: 1.5}
  - rate: [1, 0.6]
    passes: {ud-ewt: 1.3, wikievents: 1.5, m2e2: 0.7, maven: 0.3, geneva: 0.4, propbank: 0.3, redocred: 1.2, re3d: 1.5,
             worldwide: 0.12, btc: 0.3, wnut17: 0.4, sentences: 2}
  # The fully labelled sentences weigh most at the end, so that their conventions win.
  - rate: [0.6, 0]
    passes: {ud-ewt: 0.8, wikievents: 1.1, m2e2: 0.5, maven: 0.15, geneva: 0.2, propbank: 0.25, redocred: 1.3, re3d: 2,
             worldwide: 0.08, btc: 0.2, wnut17: 0.3, sentences: 2.2}
