encoder: intfloat/e5-small-v2
batch_pieces: 800
encoder_rate: 2e-4
head_rate: 1.2e-3
phases:
  # The parser leads, since the extractor reads its trees.
  - rate: [1, 1]
    passes: {ud-ewt: 1.3, wikievents: 1.2, m2e2: 0.6, maven: 0.2, geneva: 0.25, redocred: 0.9, re3d: 1,
             worldwide: 0.15, btc: 0.4, wnut17: 0.6, uds: 0.5, sentences: 1.2}
  - rate: [1, 0.8]
    passes: {real-first: 2.2, ud-ewt: 0.9, wikievents: 0.6, m2e2: 0.3, maven: 0.1, propbank: 0.15, redocred: 0.4, re3d: 0.5,
             worldwide: 0.08, btc: 0.25, wnut17: 0.4, uds: 0.4, sentences: 0.7}
  # Our own labels weigh most at the end, so that their conventions win.
  - rate: [0.8, 0]
    passes: {real: 3.6, judged: 4, ud-ewt: 1.5, wikievents: 1.4, m2e2: 0.4, maven: 0.12, propbank: 0.15, redocred: 0.6, re3d: 1,
             worldwide: 0.1, btc: 0.4, wnut17: 0.7, uds: 0.5, sentences: 0.7}
