encoder: intfloat/e5-small-v2
batch_pieces: 800
encoder_rate: 2e-4
head_rate: 1.2e-3
phases:
  # The parser leads, since the extractor reads its trees.
  - rate: [1, 0.85]
    passes: {ud-ewt: 1.9, real: 1.3, judged: 1, wikievents: 1.3, m2e2: 0.6, maven: 0.15, geneva: 0.2, propbank: 0.1, redocred: 0.9,
             re3d: 1, worldwide: 0.16, btc: 0.5, wnut17: 0.7, uds: 0.5, sentences: 1.2}
  # Our own labels weigh most at the end, so that their conventions win.
  - rate: [0.85, 0]
    passes: {ud-ewt: 1.5, real: 3.7, judged: 4, wikievents: 1.4, m2e2: 0.4, maven: 0.08, propbank: 0.12, redocred: 0.6,
             re3d: 1, worldwide: 0.1, btc: 0.4, wnut17: 0.7, uds: 0.5, sentences: 0.7}
