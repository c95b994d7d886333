# The built-in relation types. The examples are invented. Copy a type into your own list to change it.
relations:
  - name: founded
    description: the head founded or set up the tail
    head: [PER]
    tail: [ORG]
    threshold: 0.9
    examples:
      - "[Marta Ilves](head) founded [Norvik Bank](tail) in 1994."
      - "[Orbis Foods](tail) was started by [Daniel Okoro](head), a former chef."
      - "[Lumen Press](tail) founder [Aiko Tanabe](head) said sales had doubled."
      - "[Peter Szabo](head), a co-founder of [Kestrel Air](tail), resigned on Monday."
      - "[Nadia Rahim](head), who set up the [Open Water Trust](tail), spoke first."
      - "In 2003 [he](head) established [Halden Robotics](tail) with two friends."
    counterexamples:
      - "[Marta Ilves](head), the head of [Norvik Bank](tail), spoke on Monday."
      - "[Lumen Press](tail) spokesman [Tom Reyes](head) said sales had doubled."
  - name: acquired
    description: the head bought or took over the tail
    head: [ORG]
    tail: [ORG]
    threshold: 0.9
    examples:
      - "[Norvik Bank](head) acquired [Baltic Credit](tail) for $2 billion."
      - "[Lumen Press](tail) was bought by [Corvane Media](head) last year."
      - "Regulators cleared [Orbis Foods](head)' takeover of [Greenfield Dairy](tail)."
      - "[Kestrel Air](head) has agreed to buy its smaller rival [Skyline](tail)."
      - "[Halden Robotics](tail), which [Siemens](head) purchased in 2019, makes sensors."
      - "The acquisition of [Nimbus](tail) by [Altura Systems](head) closed in May."
    counterexamples:
      - "[Kestrel Air](head) bought twelve jets from [Airbus](tail)."
      - "[Kestrel Air](head) has purchased nine [Boeing](tail) aircraft."
      - "[Corvane Media](head) bought the printing division of [Lumen Press](tail)."
      - "[Norvik Bank](head) bought a ten percent stake in [Skyline](tail)."
      - "[Skyline](tail) is owned by [Kestrel Air](head)."
  - name: owns
    description: the head owns the tail
    head: [ORG, PER]
    tail: [ORG]
    threshold: 0.9
    examples:
      - "[Corvane Media](head) owns the [Daily Courier](tail) and two radio stations."
      - "[Skyline](tail), a subsidiary of [Kestrel Air](head), cancelled forty flights."
      - "[Greenfield Dairy](tail) is owned by [Orbis Foods](head)."
      - "[Altura Systems](head), the parent company of [Nimbus](tail), declined to comment."
      - "[Riga United](tail) owner [Viktor Lanz](head) wants a new stadium."
      - "[Norvik Bank](head), which owns [Baltic Credit](tail), raised its forecast."
    counterexamples:
      - "[Riga United](tail) president [Viktor Lanz](head) wants a new stadium."
      - "The [Office of Fair Trade](tail), an agency of the [Commerce Department](head), agreed."
      - "[Orbis Foods](head) owns 60% and [Norvik Bank](tail) 25%."
  - name: born_in
    description: the head was born in the tail
    head: [PER]
    tail: [GPE, LOC]
    threshold: 0.9
    examples:
      - "[Marta Ilves](head) was born in [Tartu](tail) in 1961."
      - "Born in [Lagos](tail), [Daniel Okoro](head) trained as a chef."
      - "[Aiko Tanabe](head), who was born in [Japan](tail), lives in Paris."
      - "[Peter Szabo](head), a native of [Ohio](tail), won the seat."
      - "The [Cairo](tail)-born [Nadia Rahim](head) came second."
      - "[She](head) was born on 4 May 1970 in [Leeds](tail), England."
    counterexamples:
      - "[Peter Szabo](head), 54, of [Ohio](tail), won the seat."
      - "[Marta Ilves](head) died in [Tartu](tail) in 2019."
  - name: educated_at
    description: the head studied at the tail
    head: [PER]
    tail: [ORG, FAC]
    threshold: 0.9
    examples:
      - "[Marta Ilves](head) studied economics at the [University of Tartu](tail)."
      - "[Daniel Okoro](head) graduated from [Yale](tail) in 1998."
      - "[Aiko Tanabe](head), a graduate of [Kyoto University](tail), joined in May."
      - "[He](head) earned a law degree from [Columbia Law School](tail)."
      - "Educated at [Trinity College](tail), [Nadia Rahim](head) became a diplomat."
      - "[Peter Szabo](head) attended [Westfield High School](tail) until he was 16."
    counterexamples:
      - "[Aiko Tanabe](head), a professor at [Kyoto University](tail), disagreed."
      - "[Tom Reyes](head), once a law professor at [Yale Law School](tail), lost the vote."
      - "The study was led by [Peter Szabo](head) of the [University of Leeds](tail)."
  - name: sponsors
    description: the head pays to support the tail
    head: [ORG]
    tail: [ORG, OTHER, PER]
    threshold: 0.9
    examples:
      - "[Norvik Bank](head) is the main sponsor of [Riga United](tail)."
      - "The [Lakeside Trust](tail) is funded by [Orbis Foods](head)."
      - "[Kestrel Air](head) has sponsored the [Harbour Marathon](tail) for ten years."
      - "[Altura Systems](head) signed a sponsorship deal with [Leeds Rovers](tail)."
      - "The [Northern Cup](tail), sponsored by [Corvane Media](head), starts in June."
      - "[Celtic](tail)'s shirt sponsor, [Nimbus](head), will pay more."
    counterexamples:
      - "The [Northern Cup](tail) is organised by the [Sailing Federation](head)."
  - name: sued
    description: the head took the tail to court
    head: [ORG, PER]
    tail: [ORG, PER]
    threshold: 0.9
    examples:
      - "[Norvik Bank](head) sued [Riga United](tail) over an unpaid loan."
      - "[Orbis Foods](tail) is being sued by [Daniel Okoro](head), a former driver."
      - "[Altura Systems](head) filed a lawsuit against [Nimbus](tail) on Tuesday."
      - "[Marta Ilves](head) is taking the [Daily Courier](tail) to court for libel."
      - "[Kestrel Air](head)'s suit against [Peter Szabo](tail) will be heard in May."
      - "The [Consumer League](head) has begun legal action against [Skyline](tail)."
    counterexamples:
      - "[Marta Ilves](head) accused the [Daily Courier](tail) of bias."
      - "The [Supreme Court](head) ruled against [Skyline](tail) on Tuesday."
      - "The [Consumer League](head) sued the city on behalf of [Daniel Okoro](tail)."
      - "[Tom Reyes](head) represents the drivers in a lawsuit against [Orbis Foods](tail)."
